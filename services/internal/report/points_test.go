package report

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/rundir"
	"larmor/services/internal/scan"
	"larmor/services/internal/solver"
	"larmor/services/internal/testkit"
)

// warnedScan returns a scan whose points are copies of one run, which has a warning.
func warnedScan(t *testing.T, dir rundir.Dir, points int) (string, *v1.Scan) {
	t.Helper()
	summary, _, err := solver.ReadCurrentSummary(dir, 5)
	require.NoError(t, err)
	summary.Warnings = []*v1.Doubt{{Code: "pitch_resolution", Message: "raise N_XI"}}
	text, err := protojson.Marshal(summary)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(string(dir), rundir.SummaryFile), text, 0o666))

	path, subject := t.TempDir(), new(v1.Scan)
	for i := range points {
		point := &v1.ScanPoint{Label: fmt.Sprint("Q=", i), Answer: &v1.RunSummary{Warnings: summary.GetWarnings()}}
		require.NoError(t, os.CopyFS(string(scan.PointDir(path, point.GetLabel())), os.DirFS(string(dir))))
		subject.Points = append(subject.Points, point)
	}
	return path, subject
}

func readWarned(t *testing.T, path string, subject *v1.Scan) map[string]*v1.StoredRun {
	t.Helper()
	runs, err := ReadWarnedPoints(t.Context(), path, subject, func() (solver.Program, error) { return testkit.Solver(t), nil })
	require.NoError(t, err)
	return runs
}

func TestAPageHoldsFewOfTenThousandPoints(t *testing.T) {
	path, subject := warnedScan(t, solved(t), 25)
	subject.Points = slices.Repeat(subject.GetPoints(), 400)
	assert.Len(t, readWarned(t, path, subject), 20)
}

func TestLargePointsStayWithinThreeMegabytes(t *testing.T) {
	dir := solved(t)
	deck, err := rundir.ReadDeck(string(dir))
	require.NoError(t, err)
	for len(deck.GetInputCgyro()) < 200_000 {
		deck.InputCgyro += deck.GetInputCgyro()
	}
	require.NoError(t, dir.WriteDeck(deck))
	path, subject := warnedScan(t, dir, 20)
	assert.InEpsilon(t, 2_750_000, proto.Size(&v1.ReportPage{PointRuns: readWarned(t, path, subject)}), 0.09)
}

func TestARareWarningGetsItsPlot(t *testing.T) {
	var points []*v1.ScanPoint
	for _, code := range append(slices.Repeat([]string{"pitch_resolution"}, 100), "radial_box") {
		points = append(points, &v1.ScanPoint{Answer: &v1.RunSummary{Warnings: []*v1.Doubt{{Code: code}}}})
	}
	assert.Same(t, points[100], choosePoints(points, func(*v1.ScanPoint) bool { return true })[1])
}

func TestOnlyAFolderThatShowsTheWarningsIsRead(t *testing.T) {
	path, subject := warnedScan(t, solved(t), 4)
	points := subject.GetPoints()
	points[0].Answer.Warnings = nil
	points[1].Answer.Warnings = []*v1.Doubt{{Code: "pitch_resolution", Message: "from before it was run by hand"}}
	require.NoError(t, os.RemoveAll(string(scan.PointDir(path, "Q=2"))))
	assert.Equal(t, []string{"Q=3"}, slices.Collect(maps.Keys(readWarned(t, path, subject))))

	subject.Points = points[:1]
	_, err := ReadWarnedPoints(t.Context(), path, subject, func() (solver.Program, error) { return "", errors.New("no solver") })
	assert.NoError(t, err, "a scan without warnings needs no solver")
}
