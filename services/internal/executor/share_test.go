package executor_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/executor"
)

func TestOnlySmallPointsShareAGPU(t *testing.T) {
	for name, example := range map[string]struct {
		radial, gpuGiB, askedRanks, sharers, threads uint32
	}{
		"small":              {8, 80, 0, 4, 1},
		"on a small GPU":     {8, 4, 0, 3, 1},
		"on a tiny one":      {8, 2, 0, 0, 4},
		"large":              {800, 80, 0, 0, 4},
		"with a GPU of each": {8, 80, 1, 0, 4},
	} {
		allocation := &v1.Allocation{Backend: v1.Backend_BACKEND_CUDA, Ranks: 1, ThreadsPerRank: 4}
		executor.ShareGPU(allocation, &v1.Resources{Ranks: example.askedRanks}, &v1.Validation{
			Problem: &v1.Problem{Grid: &v1.Grid{Radial: example.radial, Toroidal: 1, Theta: 32, Energy: 8, Xi: 16, Species: 2}},
			Plan:    &v1.Plan{GpuMemoryBytes: uint64(example.gpuGiB) << 30, MemoryPerRankBytes: 1 << 20},
		})
		assert.Equal(t, []uint32{example.sharers, example.threads}, []uint32{allocation.GetJobsPerGpu(), allocation.GetThreadsPerRank()}, name)
	}
}
