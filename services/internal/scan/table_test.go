package scan_test

import (
	"encoding/json"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/job"
	"larmor/services/internal/scan"
)

const completed = v1.Outcome_OUTCOME_COMPLETED

func TestALinearTable(t *testing.T) {
	made := newScan(t, "KY=0.1:0.4:4")
	points := made.GetPoints()
	scan.Answer(points[0], &v1.RunSummary{Outcome: v1.Outcome_OUTCOME_CONVERGED, SimulatedTime: 40, Rows: 4, Eigenvalues: []*v1.ModeAnswer{
		{Ky: 0.1, GrowthRate: 0.25, Frequency: -0.5, Converged: true, Drift: new(1e-4)},
	}, Warnings: []*v1.Doubt{{Message: "short, \"very\""}}})
	scan.Answer(points[1], &v1.RunSummary{Outcome: completed, SimulatedTime: 90, Rows: 9, Eigenvalues: []*v1.ModeAnswer{
		{Ky: 0.2, GrowthRate: -1, Converged: true}, {Ky: 0.4, GrowthRate: 0.5, Frequency: math.NaN()},
	}})
	points[2].State, points[2].Message = scan.Failed, "\t=SUM(A1)\nis no key"
	table, err := scan.Table(made)
	require.NoError(t, err)
	assert.Equal(t, `KY,status,growth_rate,frequency,drift,mode_ky,end_time,message
0.1,converged,0.25,-0.5,0.0001,0.1,40,"short, ""very"""
0.2,unconverged,0.5,,,0.4,90,the frequency had not met FREQ_TOL by t = 90
0.3,failed,,,,,,'=SUM(A1) is no key
0.4,waiting,,,,,,
`, table.GetCsv())

	var document struct {
		Version int
		Columns []map[string]string
		Rows    []map[string]any
	}
	require.NoError(t, json.Unmarshal([]byte(table.GetJson()), &document))
	assert.Equal(t, 1, document.Version)
	assert.Equal(t, map[string]string{"name": "growth_rate", "unit": "cs/a"}, document.Columns[2])
	assert.Equal(t, map[string]any{
		"KY": 0.3, "status": "failed", "growth_rate": nil, "frequency": nil, "drift": nil, "mode_ky": nil, "end_time": nil, "message": "=SUM(A1) is no key",
	}, document.Rows[2])
}

func TestANonlinearTable(t *testing.T) {
	made := newScan(t, "DLNTDR_1=2,3,4")
	made.Nonlinear = true
	for i, point := range made.GetPoints() {
		flux := func(mean float64) *v1.MeanFlux {
			if i == 1 {
				return &v1.MeanFlux{Mean: mean}
			}
			return &v1.MeanFlux{Mean: mean, StandardError: new(mean / 10)}
		}
		scan.Answer(point, &v1.RunSummary{
			Outcome: completed, Nonlinear: true, SimulatedTime: 500, Rows: 500, Parameters: map[string]float64{"FLUX_TOL": float64(i / 2)},
			Fluxes: &v1.FluxAnswer{
				Estimated: i != 1, Reason: "too short", StartTime: 100, TotalEnergy: flux(12),
				Species: []*v1.SpeciesMeans{{Energy: flux(11), Particle: flux(2), Momentum: flux(3)}},
			},
		})
	}
	table, err := scan.Table(made)
	require.NoError(t, err)
	assert.Equal(t, `DLNTDR_1,status,energy_flux,energy_flux_error,energy_flux_1,energy_flux_1_error,particle_flux_1,particle_flux_1_error,momentum_flux_1,momentum_flux_1_error,start_time,end_time,message
2,converged,12,1.2,11,1.1,2,0.2,3,0.3,100,500,
3,unconverged,12,,11,,2,,3,,100,500,no error estimate by t = 500: too short
4,unconverged,12,1.2,11,1.1,2,0.2,3,0.3,100,500,the energy flux had not met FLUX_TOL by t = 500
`, table.GetCsv())
}

func TestAPointKeepsItsLastAnswerWhileItsJobDoes(t *testing.T) {
	answer := &v1.RunSummary{Outcome: v1.Outcome_OUTCOME_COMPLETED, SimulatedTime: 90, Rows: 9, Eigenvalues: []*v1.ModeAnswer{{Ky: 0.1, GrowthRate: 0.25, Frequency: -1}}}
	for status, state := range map[string]v1.JobState{"waiting": job.Queued, "running": job.Running, "stopped": job.Cancelled} {
		made := newScan(t, "KY=0.1")
		scan.Follow(made.GetPoints()[0], &v1.Job{State: state, LastAnswer: answer})
		table, err := scan.Table(made)
		require.NoError(t, err)
		assert.Contains(t, table.GetCsv(), "0.1,"+status+`,0.25,-1,,0.1,90,"this is its last answer, from t = 90"`)
		scan.Follow(made.GetPoints()[0], nil)
		assert.Nil(t, made.GetPoints()[0].GetAnswer())
	}
}

func TestWhatIsNotAScansDirectoryIsRefused(t *testing.T) {
	path := t.TempDir()
	_, err := scan.Load(path)
	require.ErrorIs(t, err, fs.ErrNotExist)
	require.NoError(t, os.MkdirAll(filepath.Join(path, "points/KY=0.1"), 0o777))
	write := func(name, text string) {
		require.NoError(t, os.WriteFile(filepath.Join(path, name), []byte(text), 0o666))
	}
	require.ErrorContains(t, scan.CheckFolder(path), "not a scan's directory")

	write("scan.json", `{"version": 1, "state": "SCAN_STATE_RUNNING", "axes": [{"key": "KY", "values": [0.1, 0.2]}], "later": 1, "points": [
		{"label": "KY=0.1", "values": [0.1], "state": "POINT_STATE_RUNNING"}, {"label": "KY=0.2", "values": [0.2], "state": "POINT_STATE_WAITING"}]}`)
	require.NoError(t, scan.CheckFolder(path))

	write("scan.json", `{"version": 1, "points": [{"label": "../.."}]}`)
	require.ErrorContains(t, scan.CheckFolder(path), "does not suit")
	write("scan.json", `{"version": 4}`)
	require.ErrorContains(t, scan.CheckFolder(path), "has version 4")
}
