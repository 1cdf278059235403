package queue_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/executor"
	"larmor/services/internal/job"
	"larmor/services/internal/rundir"
	"larmor/services/internal/solver"
	"larmor/services/internal/testkit"
)

// remote is an executor whose files may be late. It counts the queue's calls, so that a test can
// let the queue look many times without measuring time.
type remote struct {
	*finder
	lag   time.Duration
	calls atomic.Int64
}

func (r *remote) Capacity() executor.Capacity {
	capacity := r.finder.Capacity()
	capacity.Lag = r.lag
	return capacity
}

func (r *remote) Find() map[string]executor.Sighting {
	r.calls.Add(1)
	return r.finder.Find()
}

// distant is a rig whose solver is real, and works in a folder from which files come only when told to.
type distant struct {
	*outside
	remote *remote
	there  rundir.Dir
}

func newDistant(t *testing.T, lag time.Duration) *distant {
	t.Helper()
	o := newOutside(t)
	d := &distant{outside: o, remote: &remote{finder: o.finder, lag: lag}, there: rundir.Dir(t.TempDir())}
	o.restart(func() { o.Executor, o.Solver, o.Policy.MaxRetries = d.remote, testkit.Solver(t), 0 })
	require.NoError(t, d.there.WriteDeck(testkit.Deck()))
	return d
}

func (d *distant) solve(until float64) {
	command := exec.CommandContext(d.Context(), string(d.Solver), string(d.there), "--backend=cpu", solver.Until(until))
	command.Env = append(os.Environ(), "OMP_NUM_THREADS=1")
	output, err := command.CombinedOutput()
	require.NoError(d, err, string(output))
}

// deliver makes files appear, each whole.
func (d *distant) deliver(id string, patterns ...string) {
	for _, pattern := range patterns {
		paths, err := filepath.Glob(filepath.Join(string(d.there), pattern))
		require.NoError(d, err)
		require.NotEmpty(d, paths)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			require.NoError(d, err)
			draft := filepath.Join(string(d.Directory(id)), ".draft")
			require.NoError(d, os.WriteFile(draft, text, 0o600))
			require.NoError(d, os.Rename(draft, filepath.Join(string(d.Directory(id)), filepath.Base(path))))
		}
	}
}

// idle returns when the queue has looked around fifty times more.
func (d *distant) idle() {
	enough := d.remote.calls.Load() + 50
	testkit.Await(d.T, "looks", func() bool { return d.remote.calls.Load() >= enough })
}

func assertAnswerAtTen(t *testing.T, found *v1.Job) {
	t.Helper()
	assert.Equal(t, v1.Outcome_OUTCOME_COMPLETED, found.GetOutcome())
	assert.InDelta(t, 10, found.GetAnswer().GetSimulatedTime(), 1e-9)
	assert.Len(t, found.GetAnswer().GetEigenvalues(), 1)
	assert.Zero(t, found.GetRestarts())
}

func TestAJobsFilesMayComeLateAndInAnyOrder(t *testing.T) {
	const rows = "*.cgyro.*"
	for _, order := range [][]string{
		{rundir.EventsFile, solver.SummaryFile, rows},
		{rundir.EventsFile, rows, solver.SummaryFile},
		{solver.SummaryFile, rows, rundir.EventsFile},
	} {
		d := newDistant(t, time.Hour)
		id := d.submit(1)
		// What an earlier launch left agrees with itself, and is not the answer.
		d.solve(5)
		d.deliver(id, rows, solver.SummaryFile)
		d.solve(10)
		d.kill(id)
		for _, pattern := range order {
			d.idle()
			require.False(t, job.HasEnded(d.get(id).GetState()), "before %s", pattern)
			d.deliver(id, pattern)
		}
		assertAnswerAtTen(t, d.await(id, job.Succeeded))
		assert.Equal(t, 1, d.starts(id))
	}
}

func TestASummaryThatNeverComesIsWorkedOut(t *testing.T) {
	d := newDistant(t, 20*time.Millisecond)
	id := d.submit(1)
	d.solve(10)
	d.deliver(id, "*.cgyro.*", rundir.EventsFile)
	d.kill(id)
	assertAnswerAtTen(t, d.await(id, job.Succeeded))
}

func TestAJobThatFinishedUnseenIsNotCalledCancelled(t *testing.T) {
	d := newDistant(t, time.Hour)
	id := d.submit(1)
	d.launched(id)
	d.solve(10)
	_, err := d.Cancel(t.Context(), id)
	require.NoError(t, err)
	d.launched(id, isAskedToStop)
	_, err = d.puppet.Remove(t.Context(), executor.Launch{JobID: id})
	require.NoError(t, err)
	d.idle()
	d.deliver(id, "*.cgyro.*", solver.SummaryFile, rundir.EventsFile)
	assertAnswerAtTen(t, d.await(id, job.Succeeded))
}

func TestAnAdoptedJobWaitsForItsOwnSummary(t *testing.T) {
	d := newDistant(t, time.Hour)
	d.create("a")
	d.solve(5)
	d.deliver("a", "*.cgyro*", solver.SummaryFile)
	require.NoError(t, os.Remove(filepath.Join(string(d.there), rundir.EventsFile)))
	d.solve(10)
	d.set("a", executor.Ended, "", 0)
	d.deliver("a", rundir.EventsFile)
	d.idle()
	assert.Nil(t, d.get("a").GetAnswer())
	d.deliver("a", solver.SummaryFile, "*.cgyro.*")
	testkit.Await(t, "an answer", func() bool { return d.get("a").GetAnswer() != nil })
	assertAnswerAtTen(t, d.get("a"))
}
