package scheduler

import (
	"time"

	"google.golang.org/protobuf/proto"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/executor"
	"larmor/services/internal/job"
)

// RegroupDelay lets the jobs of a pack that was lost all come back, to be packed together again.
const RegroupDelay = 3 * time.Second

// MayBeInnocent reports whether a launch that is over may have been ended by another run in its process:
// by a crash, by taking the memory, or by a fault of the GPU. It is then to be tried again with an
// allocation from executor.SetApart, and only what happens there counts against it.
func MayBeInnocent(record *job.Record, launch job.Launch) bool {
	isLost := launch.Outcome == v1.Outcome_OUTCOME_UNSPECIFIED && !launch.Ending.IsExplained()
	return record.GetAllocation().GetSharesProcess() && (isLost || launch.Outcome == v1.Outcome_OUTCOME_NO_RESOURCES)
}

// gather returns the waiters to launch now that it is first's turn: itself alone, with no pack, or the
// foremost of those that can be packed with it. isPacked keeps a job from being in two packs.
func gather(runner executor.Executor, first *Waiter, waiters []*Waiter, isPacked map[*Waiter]bool) ([]*Waiter, *job.Pack) {
	packer, canPack := runner.(executor.Packer)
	if !canPack || first.packsWith == "" {
		return []*Waiter{first}, nil
	}
	var members []*Waiter
	largest := proto.CloneOf(first.Allocation)
	for _, next := range waiters {
		if !isPacked[next] && isAlike(next, first) && time.Until(next.notBefore) <= RegroupDelay {
			members = append(members, next)
			largest.MemoryPerRankBytes = max(largest.GetMemoryPerRankBytes(), next.Allocation.GetMemoryPerRankBytes())
		}
	}
	size, atOnce := packer.PackSize(largest)
	if size == 0 {
		return []*Waiter{first}, nil
	}
	members = members[:min(size, len(members))]
	pack := &job.Pack{ID: job.NewID(), AtOnce: min(atOnce, len(members)), MemoryBytes: largest.GetMemoryPerRankBytes()}
	for _, member := range members {
		pack.Jobs, isPacked[member] = append(pack.Jobs, member.ID), true
	}
	return members, pack
}

func isAlike(one, other *Waiter) bool {
	a, b := one.Allocation, other.Allocation
	return one.packsWith == other.packsWith && a.GetSharesProcess() == b.GetSharesProcess() &&
		a.GetBackend() == b.GetBackend() && a.GetThreadsPerRank() == b.GetThreadsPerRank() && a.GetJobsPerGpu() == b.GetJobsPerGpu()
}
