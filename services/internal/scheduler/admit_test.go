package scheduler_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/executor"
	"larmor/services/internal/executor/local"
	"larmor/services/internal/job"
	"larmor/services/internal/scheduler"
)

// sharing returns jobs that each share a GPU among so many.
func sharing(counts ...uint32) (line []*scheduler.Waiter) {
	for i, sharers := range counts {
		allocation := &v1.Allocation{Backend: v1.Backend_BACKEND_CUDA, Ranks: 1, ThreadsPerRank: 4, JobsPerGpu: sharers}
		line = append(line, &scheduler.Waiter{ID: fmt.Sprint(i), Allocation: allocation})
	}
	return line
}

func TestSharersSpreadOverTheGPUsAndCannotStarveAJobThatNeedsOne(t *testing.T) {
	machine := local.NewTied("", executor.Machine{Cores: 99, MemoryBytes: 1, GPUs: []string{"a", "b"}}, nil)
	var given []string
	var launched []*job.Record
	for _, admission := range scheduler.Admit(machine, sharing(3, 3, 3, 3, 3, 3, 3), nil).Admitted {
		record := &job.Record{Job: &v1.Job{Allocation: admission.Waiters[0].Allocation}}
		record.Launch = admission.LaunchOf(record)
		given, launched = append(given, record.Launch.GPUs...), append(launched, record)
	}
	require.Equal(t, []string{"a", "b", "a", "b", "a", "b"}, given)

	assert.Len(t, scheduler.Admit(machine, sharing(3, 1), launched[:5]).Admitted, 1)
	assert.Empty(t, scheduler.Admit(machine, sharing(1, 3), launched[:5]).Admitted)
}

func TestLinearPointsFillEveryGPUThoughTheyOutnumberTheCores(t *testing.T) {
	line := sharing(slices.Repeat([]uint32{32}, 100)...)
	for _, waiter := range line {
		waiter.Allocation.ThreadsPerRank, waiter.Allocation.SharesProcess = 1, true
	}
	for cores, each := range map[uint32]int{64: 32, 16: 32, 2: 8} {
		machine := local.NewTied("", executor.Machine{Cores: cores, MemoryBytes: 1, GPUs: []string{"a", "b"}}, nil)
		counts := map[string]int{}
		for _, admission := range scheduler.Admit(machine, line, nil).Admitted {
			counts[admission.GPUs[0]]++
		}
		assert.Equal(t, map[string]int{"a": each, "b": each}, counts, "%d cores", cores)
	}
}
