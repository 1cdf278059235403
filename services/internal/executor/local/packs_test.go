package local

import (
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/executor"
	"larmor/services/internal/rundir"
	"larmor/services/internal/solver"
	"larmor/services/internal/testkit"
)

var sharedOnCPU = &v1.Allocation{Backend: v1.Backend_BACKEND_CPU, Ranks: 1, ThreadsPerRank: 1, SharesProcess: true}

// startShared returns endless launches that are stepping in one solver, its pid, and endless's function.
func startShared(t *testing.T, ids ...string) (launches []executor.Launch, pid int, next func() *Executor) {
	t.Helper()
	template, next := endless(t, 1)
	first := next()
	pids := map[int]bool{}
	for _, id := range ids {
		launch := template
		launch.JobID, launch.Directory = id, rundir.Dir(t.TempDir())
		launch.Allocation = sharedOnCPU
		require.NoError(t, launch.Directory.WriteDeck(testkit.Deck("PRINT_STEP=1000")))
		require.NoError(t, first.Start(t.Context(), launch))
		require.NoError(t, first.Start(t.Context(), launch))
		t.Cleanup(func() { remove(t, first, launch) })
		testkit.Await(t, "stepping", func() bool {
			started, _ := written(t, launch.Directory)
			return started > 0
		})
		pid = first.readPID(launch)
		launches, pids[pid] = append(launches, launch), true
	}
	require.Len(t, pids, 1)
	return launches, pid, next
}

func TestALaterServiceStopsAndRemovesEachLaunchOfAPackByItself(t *testing.T) {
	launches, _, next := startShared(t, "stopped", "removed", "left")
	stopped, removed, left := launches[0], launches[1], launches[2]
	require.NoError(t, next().Stop(t.Context(), stopped))
	testkit.Await(t, "the stop", func() bool { return phase(t, next(), stopped) == executor.Ended })
	require.NoError(t, next().Start(t.Context(), stopped))
	started, last := written(t, stopped.Directory)
	assert.Equal(t, 1, started)
	assert.Equal(t, v1.Outcome_OUTCOME_STOPPED, last.GetFinished().GetOutcome())

	remove(t, next(), removed)
	assert.Equal(t, executor.Absent, phase(t, next(), removed))
	release, err := removed.Directory.Hold()
	require.NoError(t, err)
	release()
	assert.Equal(t, executor.Alive, phase(t, next(), left))
}

func TestAPacksLaunchesEndWithItsSolver(t *testing.T) {
	launches, pid, next := startShared(t, "one", "other")
	solver.Kill(pid)
	for _, launch := range launches {
		testkit.Await(t, "the end", func() bool { return phase(t, next(), launch) == executor.Ended })
		remove(t, next(), launch)
		stage, err := turnOf(launch).Stage()
		require.NoError(t, err)
		assert.Empty(t, stage)
	}
	files, err := os.ReadDir(next().folder)
	require.NoError(t, err)
	assert.Empty(t, files)
}

func TestAMachineWithManyCoresHasSeveralPacks(t *testing.T) {
	tied := NewTied(testkit.Solver(t), executor.Machine{Cores: 99}, nil)
	defer tied.Close()
	sizes := map[int]int{}
	for i := range mostOnCPU + 1 {
		// With no deck, each ends at once.
		launch := executor.Launch{JobID: "a", Number: i, Directory: rundir.Dir(t.TempDir()), Allocation: sharedOnCPU}
		require.NoError(t, tied.Start(t.Context(), launch))
		defer testkit.Await(t, "the removal", func() bool {
			gone, err := tied.Remove(t.Context(), launch)
			return gone && err == nil
		})
		_, pid := tied.recall(launch)
		sizes[pid]++
	}
	assert.ElementsMatch(t, []int{mostOnCPU, 1}, slices.Collect(maps.Values(sizes)))
}
