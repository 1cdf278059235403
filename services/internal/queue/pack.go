package queue

import (
	"time"

	"google.golang.org/protobuf/proto"

	"larmor/services/internal/executor"
	"larmor/services/internal/job"
)

// regroupDelay lets the jobs of a pack that was lost all come back, to be packed together again.
const regroupDelay = 3 * time.Second

// gather returns the waiters to launch now that it is first's turn: itself alone, with no pack, or the
// foremost of those that can be packed with it. isPacked keeps a job from being in two packs.
func (q *Queue) gather(first *waiter, waiters []*waiter, isPacked map[*waiter]bool) ([]*waiter, *job.Pack) {
	packer, canPack := q.Executor.(executor.Packer)
	if !canPack || first.packsWith == "" {
		return []*waiter{first}, nil
	}
	var members []*waiter
	largest := proto.CloneOf(first.allocation)
	for _, next := range waiters {
		if !isPacked[next] && isAlike(next, first) && time.Until(next.notBefore) <= regroupDelay {
			members = append(members, next)
			largest.MemoryPerRankBytes = max(largest.GetMemoryPerRankBytes(), next.allocation.GetMemoryPerRankBytes())
		}
	}
	size, atOnce := packer.PackSize(largest, first.nonlinear)
	if size == 0 {
		return []*waiter{first}, nil
	}
	members = members[:min(size, len(members))]
	pack := &job.Pack{ID: job.NewID(), AtOnce: min(atOnce, len(members)), MemoryBytes: largest.GetMemoryPerRankBytes()}
	for _, member := range members {
		pack.Jobs, isPacked[member] = append(pack.Jobs, member.id), true
	}
	return members, pack
}

func isAlike(one, other *waiter) bool {
	a, b := one.allocation, other.allocation
	return one.packsWith == other.packsWith && one.nonlinear == other.nonlinear &&
		a.GetBackend() == b.GetBackend() && a.GetThreadsPerRank() == b.GetThreadsPerRank() && a.GetJobsPerGpu() == b.GetJobsPerGpu()
}
