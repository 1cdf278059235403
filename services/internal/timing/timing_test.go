package timing

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/rundir"
	"larmor/services/internal/timing/timingtest"
)

func totalsOf(t *testing.T, texts ...string) *Totals {
	dir, totals := rundir.Dir(t.TempDir()), new(Totals)
	timingtest.Append(t, dir, texts...)
	require.NoError(t, new(Cursor).Advance(t.Context(), dir, totals.Add))
	return totals
}

func TestTotalsCoverEveryAttemptWithItsOwnRanks(t *testing.T) {
	got := totalsOf(t, timingtest.Started(2), timingtest.Steps(1, 6), timingtest.Started(4), timingtest.Steps(5, 2)).Describe()
	want := &v1.TimingTotals{
		Average: &v1.Summary{
			Steps: 8, StepSeconds: 1, ComputeSeconds: 0.75, CommunicationSeconds: 0.25, FractionInCompute: 0.75,
			BytesPerRank: (6*600 + 2*300) / 8, BytesPerNode: (6*400 + 2*200) / 8,
		},
		Phases: []*v1.PhaseTime{
			{Phase: "linear", Seconds: 2, ComputeSeconds: 2, MaxComputeSeconds: 2},
			{Phase: "fields", Seconds: 6, ComputeSeconds: 4, MaxComputeSeconds: 7, CommunicationSeconds: 2, MaxCommunicationSeconds: 4},
		},
		Traffic:         []*v1.Traffic{{Communicator: "toroidal", Operation: "all_to_all", OnNodeBytes: 6400, OffNodeBytes: 3200}},
		PeakMemoryBytes: 1005, RankImbalance: 1.5, SetupSeconds: 4, Attempts: 2,
	}
	assert.True(t, proto.Equal(want, got), "%v", got)
}

func TestLinesThatAreNotBatchesCountForNothing(t *testing.T) {
	batch := func(fields string) string { return `{"version":1,"steps":{"firstStep":1,` + fields + "}}\n" }
	require.EqualValues(t, 5, totalsOf(t, batch(`"count":5,"future":[{}],"seconds":null`)).Steps)
	whole := batch(`"count":5`)
	for name, line := range map[string]string{
		"torn":            whole[:len(whole)-2] + "\n",
		"run together":    strings.TrimSpace(whole) + whole,
		"blank":           "\n",
		"no version":      `{"steps":{"firstStep":1,"count":5}}` + "\n",
		"unknown kind":    `{"version":2,"future":{"count":5}}` + "\n",
		"no steps":        batch(`"count":-5,"seconds":3`),
		"not a number":    batch(`"count":5,"seconds":"NaN"`),
		"absurd":          batch(`"count":1e30`),
		"absurd seconds":  batch(`"count":5,"seconds":1e300`),
		"of another type": batch(`"count":5,"phases":7`),
		"too long":        strings.Repeat(" ", 2<<20) + whole,
	} {
		t.Run(name, func(t *testing.T) {
			totals := totalsOf(t, timingtest.Steps(1, 2), line, timingtest.Steps(3, 1))
			assert.Equal(t, "3 3", fmt.Sprint(totals.Steps, totals.Seconds))
		})
	}
}

func TestEachEventCountsOnceHoweverTheFileArrives(t *testing.T) {
	text := timingtest.Started(2) + timingtest.Steps(1, 5) + timingtest.Steps(6, 1) + timingtest.Steps(7, 9)[:80] + "\n" + timingtest.Started(4) + timingtest.Steps(6, 20)
	want := totalsOf(t, text)
	require.EqualValues(t, 26, want.Steps)
	random := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		dir := rundir.Dir(t.TempDir())
		var cursor Cursor
		var totals Totals
		for rest := text; rest != ""; {
			length := min(random.IntN(900), len(rest))
			timingtest.Append(t, dir, rest[:length])
			rest = rest[length:]
			// A reader that gives up after one event must lose none.
			ctx, cancel := context.WithCancel(t.Context())
			_ = cursor.Advance(ctx, dir, func(entry *Entry) { totals.Add(entry); cancel() })
			cancel()
		}
		require.NoError(t, cursor.Advance(t.Context(), dir, totals.Add))
		require.True(t, proto.Equal(want.Describe(), totals.Describe()))
	}
}

func TestManyEventsComeInOrder(t *testing.T) {
	const count = 4097
	var text strings.Builder
	for step := range count {
		text.WriteString(longLine(step + 1))
	}
	dir := rundir.Dir(t.TempDir())
	timingtest.Append(t, dir, text.String())
	var steps uint64
	require.NoError(t, new(Cursor).Advance(t.Context(), dir, func(entry *Entry) {
		steps++
		require.Equal(t, steps, entry.Batch.FirstStep)
	}))
	assert.EqualValues(t, count, steps)
}

func batchOf(first, count uint64, secondsEach float64) *Batch {
	batch := &Batch{FirstStep: first, SimulatedTime: float64(first+count-1) / 2, SlowestSeconds: secondsEach}
	batch.Steps, batch.Phases[1].Compute, batch.Sent[0].OnNode = count, secondsEach*float64(count), 8*float64(count)
	return batch
}

func TestHistoryHasTheLatestOfStepsTakenTwice(t *testing.T) {
	var history History
	for _, batch := range []*Batch{batchOf(1, 4, 1), batchOf(5, 4, 2), batchOf(9, 4, 3), batchOf(7, 2, 5), batchOf(9, 8, 1)} {
		history.Add(batch, 4)
	}
	for want, h := range map[string]*v1.TimingHistory{
		"[4 6 8 16] [2 3 4 8] [1 2 5 1] [1 2 5 1] [2 2 2 2]": history.Describe(0, math.MaxUint64, 10),
		"[6 8] [3 4] [2 5] [2 5] [2 2]":                      history.Describe(6, 7, 10),
		"[6 16] [3 8] [1.33 1.8] [2 5] [2 2]":                history.Describe(0, 16, 2),
		"[] [] [] [] []":                                     history.Describe(17, 99, 10),
	} {
		assert.Equal(t, want, fmt.Sprintf("%g %g %.3g %g %g",
			h.GetStep(), h.GetSimulatedTime(), h.GetStepSeconds(), h.GetSlowestStepSeconds(), h.GetBytesPerRank()))
	}
}

func TestLongHistoryIsBoundedAndKeepsItsSumAndPeak(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var history History
	var steps uint64
	var seconds, slowest float64
	for range 5 * maxStretches {
		batch := batchOf(steps+1, 1+random.Uint64N(9), random.ExpFloat64())
		history.Add(batch, 1)
		steps, seconds, slowest = steps+batch.Steps, seconds+batch.Phases[1].Compute, max(slowest, batch.SlowestSeconds)
	}
	assert.LessOrEqual(t, len(history.stretches), maxStretches)

	described := history.Describe(0, math.MaxUint64, 777)
	require.Len(t, described.GetStep(), 777)
	require.Len(t, described.GetPhases(), 1)
	assert.Equal(t, "nonlinear", described.GetPhases()[0].GetPhase())
	var sum, before float64
	for i, step := range described.GetStep() {
		sum, before = sum+(step-before)*described.GetPhases()[0].GetComputeSeconds()[i], step
	}
	assert.InEpsilon(t, seconds, sum, 1e-12)
	assert.Contains(t, described.GetSlowestStepSeconds(), slowest)
}

// longLine is as the solver writes a batch on several ranks, with every phase that most batches have.
func longLine(step int) string {
	var phases, traffic []string
	for _, phase := range Phases[:6] {
		phases = append(phases, `{"phase":"`+phase+`","seconds":0.038293,"computeSeconds":0.031293,"maxComputeSeconds":0.033293,`+
			`"communicationSeconds":0.007011,"maxCommunicationSeconds":0.008123}`)
	}
	for _, route := range Routes[:2] {
		traffic = append(traffic, fmt.Sprintf(`{"communicator":%q,"operation":%q,"onNodeBytes":15650816,"offNodeBytes":15650816}`,
			route.Communicator, route.Operation))
	}
	return fmt.Sprintf(`{"version":1,"attempt":1,"sequence":%d,"time":"2026-01-01T16:51:05.312Z","steps":{"firstStep":%[1]d,"count":1,`+
		`"simulatedTime":1.8,"progress":0.045,"remainingSeconds":5.309022,"seconds":0.250163,"slowestSeconds":0.02057,"phases":[%s],`+
		`"peakMemoryBytes":15650816,"traffic":[%s],"maxRankBytes":15650816}}`+"\n", step, strings.Join(phases, ","), strings.Join(traffic, ","))
}

// BenchmarkAdvance reads the events of a run with 100,000 rows, each with a batch and a report, from the start.
func BenchmarkAdvance(b *testing.B) {
	const rows = 100_000
	flux := `{"particle":2.85882197526871e-21,"energy":0.0022857577848063963,"momentum":-4.960277028835932e-05}`
	report := `{"version":1,"attempt":1,"sequence":4,"time":"2026-01-01T16:51:05.410Z","report":{"step":40,"simulatedTime":4.0,` +
		`"checksum":0.002395447235704511,"fieldError":0.00018147518211881483,"integrationError":3.5817004885660505e-06,` +
		`"fluxes":[` + flux + "," + flux + "]}}\n"
	dir := rundir.Dir(b.TempDir())
	var text strings.Builder
	for step := range rows {
		text.WriteString(longLine(step+1) + report)
	}
	timingtest.Append(b, dir, text.String())
	for b.Loop() {
		var totals Totals
		require.NoError(b, new(Cursor).Advance(b.Context(), dir, totals.Add))
		require.EqualValues(b, rows, totals.Steps)
	}
}
