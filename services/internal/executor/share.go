package executor

import (
	"cmp"

	v1 "larmor/services/gen/larmor/v1"
)

const (
	// Up to this many grid points, starting a run is a large part of its cost.
	smallGrid  = 1_000_000
	mostPerGPU = 4
	// contextBytes allows for what CUDA and its libraries take of a GPU in each process.
	contextBytes = 1 << 30
)

// GridPoints returns the size of the distribution.
func GridPoints(grid *v1.Grid) float64 {
	points := 1.0
	for _, size := range []uint32{grid.GetRadial(), grid.GetToroidal(), grid.GetTheta(), grid.GetEnergy(), grid.GetXi(), grid.GetSpecies()} {
		points *= float64(size)
	}
	return points
}

// IsSmall reports whether a point of a scan should share a GPU, or a pod, with others.
func IsSmall(grid *v1.Grid, allocation *v1.Allocation) bool {
	return allocation.GetRanks() == 1 && GridPoints(grid) <= smallGrid
}

// ShareGPU lets a small point of a scan share its GPU, unless the request counts GPUs itself.
func ShareGPU(allocation *v1.Allocation, request *v1.Resources, validation *v1.Validation) {
	if allocation.GetBackend() != v1.Backend_BACKEND_CUDA || request.GetRanks() > 0 || !IsSmall(validation.GetProblem().GetGrid(), allocation) {
		return
	}
	plan := validation.GetPlan()
	if sharers := min(plan.GetGpuMemoryBytes()/(plan.GetMemoryPerRankBytes()+contextBytes), mostPerGPU); sharers > 1 {
		allocation.JobsPerGpu, allocation.ThreadsPerRank = uint32(sharers), cmp.Or(request.GetThreadsPerRank(), 1)
	}
}
