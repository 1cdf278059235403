package scheduler

import (
	"cmp"
	"math"
	"slices"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/executor"
	"larmor/services/internal/job"
)

// wholeGPU is so fine that what n shares leave of it is less than one more.
const wholeGPU = 1 << 24

// room is what an executor has left. Its counts go below zero when more is claimed than there is.
type room struct {
	jobs, memory int64
	cores        float64
	gpus         []gpu
	// isCluster means that only the number of jobs is ours to limit.
	isCluster bool
}

type gpu struct {
	name string
	// left is out of wholeGPU.
	left int
}

// emptyRoom returns all that an idle executor has.
func emptyRoom(capacity executor.Capacity) *room {
	machine := capacity.Machine
	if machine == nil {
		return &room{jobs: int64(capacity.Jobs), cores: math.MaxInt64, memory: math.MaxInt64, isCluster: true}
	}
	empty := &room{jobs: int64(capacity.Jobs), cores: float64(machine.Cores), memory: int64(machine.MemoryBytes)}
	for _, name := range machine.GPUs {
		empty.gpus = append(empty.gpus, gpu{name, wholeGPU})
	}
	return empty
}

// roomBeside returns what the launched jobs leave. A pack counts once.
func roomBeside(capacity executor.Capacity, launched []*job.Record) *room {
	left, isCounted := emptyRoom(capacity), map[string]bool{}
	for _, record := range launched {
		if pack := record.Launch.Pack; pack != nil {
			if isCounted[pack.ID] {
				continue
			}
			isCounted[pack.ID] = true
		}
		left.hold(record.GetAllocation(), record.Launch.GPUs)
	}
	return left
}

func hostDemand(allocation *v1.Allocation) (cores float64, memory int64) {
	return executor.Cores(allocation), int64(allocation.GetRanks()) * int64(allocation.GetMemoryPerRankBytes())
}

func gpuShare(allocation *v1.Allocation) int {
	return wholeGPU / int(max(allocation.GetJobsPerGpu(), 1))
}

// emptiestGPUs returns as many as the job needs, or as there are, and whether they have room for it.
func (r *room) emptiestGPUs(allocation *v1.Allocation) (names []string, suffice bool) {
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

// isFull reports that no job can fit.
func (r *room) isFull() bool { return r.jobs <= 0 || r.cores <= 0 || r.memory <= 0 }

// fits reports whether a job could start now.
func (r *room) fits(allocation *v1.Allocation) bool {
	cores, memory := hostDemand(allocation)
	_, hasGPUs := r.emptiestGPUs(allocation)
	return r.jobs > 0 && cores <= r.cores && memory <= r.memory && hasGPUs
}

// hold takes away what a launched job has.
func (r *room) hold(allocation *v1.Allocation, gpus []string) {
	cores, memory := hostDemand(allocation)
	r.jobs, r.cores, r.memory = r.jobs-1, r.cores-cores, r.memory-memory
	for i := range r.gpus {
		if slices.Contains(gpus, r.gpus[i].name) {
			r.gpus[i].left -= gpuShare(allocation)
		}
	}
}

// claim takes away what a job needs, whether or not it fits, and returns its GPUs.
func (r *room) claim(allocation *v1.Allocation) []string {
	gpus, _ := r.emptiestGPUs(allocation)
	r.hold(allocation, gpus)
	return gpus
}
