package executor

import (
	"cmp"
	"math"
	"slices"

	v1 "larmor/services/gen/larmor/v1"
)

// wholeGPU divides by every number up to mostPerGPU.
const wholeGPU = 12

// Room is what an executor has left. Its counts go below zero when more is claimed than there is.
type Room struct {
	jobs, cores, memory int64
	gpus                []gpu
	// isCluster means that only the number of jobs is ours to limit.
	isCluster bool
}

type gpu struct {
	name string
	// left is out of wholeGPU.
	left int
}

// EmptyRoom returns all that an idle executor has.
func EmptyRoom(capacity Capacity) *Room {
	machine := capacity.Machine
	if machine == nil {
		return &Room{jobs: int64(capacity.Jobs), cores: math.MaxInt64, memory: math.MaxInt64, isCluster: true}
	}
	room := &Room{jobs: int64(capacity.Jobs), cores: int64(machine.Cores), memory: int64(machine.MemoryBytes)}
	for _, name := range machine.GPUs {
		room.gpus = append(room.gpus, gpu{name, wholeGPU})
	}
	return room
}

func hostDemand(allocation *v1.Allocation) (cores, memory int64) {
	ranks := int64(allocation.GetRanks())
	return ranks * int64(allocation.GetThreadsPerRank()), ranks * int64(allocation.GetMemoryPerRankBytes())
}

func gpuShare(allocation *v1.Allocation) int {
	return wholeGPU / int(max(allocation.GetJobsPerGpu(), 1))
}

// emptiestGPUs returns as many as the job needs, or as there are, and whether they have room for it.
func (r *Room) emptiestGPUs(allocation *v1.Allocation) (names []string, suffice bool) {
	if allocation.GetBackend() != v1.Backend_BACKEND_CUDA || r.isCluster {
		return nil, true
	}
	count := int(allocation.GetRanks())
	sorted := slices.SortedStableFunc(slices.Values(r.gpus), func(a, b gpu) int { return cmp.Compare(b.left, a.left) })
	for _, chosen := range sorted[:min(count, len(sorted))] {
		names = append(names, chosen.name)
	}
	return names, count <= len(sorted) && sorted[count-1].left >= gpuShare(allocation)
}

// IsFull reports that no job can fit.
func (r *Room) IsFull() bool { return r.jobs <= 0 || r.cores <= 0 || r.memory <= 0 }

// Fits reports whether a job could start now.
func (r *Room) Fits(allocation *v1.Allocation) bool {
	cores, memory := hostDemand(allocation)
	_, hasGPUs := r.emptiestGPUs(allocation)
	return r.jobs > 0 && cores <= r.cores && memory <= r.memory && hasGPUs
}

// Hold takes away what a launched job has.
func (r *Room) Hold(allocation *v1.Allocation, gpus []string) { r.add(-1, allocation, gpus) }

// Release gives back what was held or claimed.
func (r *Room) Release(allocation *v1.Allocation, gpus []string) { r.add(1, allocation, gpus) }

func (r *Room) add(sign int, allocation *v1.Allocation, gpus []string) {
	cores, memory := hostDemand(allocation)
	r.jobs, r.cores, r.memory = r.jobs+int64(sign), r.cores+int64(sign)*cores, r.memory+int64(sign)*memory
	for i := range r.gpus {
		if slices.Contains(gpus, r.gpus[i].name) {
			r.gpus[i].left += sign * gpuShare(allocation)
		}
	}
}

// Claim takes away what a job needs, whether or not it fits, and returns its GPUs.
func (r *Room) Claim(allocation *v1.Allocation) []string {
	gpus, _ := r.emptiestGPUs(allocation)
	r.Hold(allocation, gpus)
	return gpus
}
