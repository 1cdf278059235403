package metrics

import (
	"context"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/executor"
	"larmor/services/internal/job"
)

var (
	queueMetrics descriptions

	storedJobs  = queueMetrics.gauge("larmor_jobs", "Stored jobs.", "state")
	storedScans = queueMetrics.gauge("larmor_scans", "Stored scans.", "state")
	longestWait = queueMetrics.gauge("larmor_queue_longest_wait_seconds",
		"The longest that a queued job has waited since it last changed, or 0.")
	allocatedCores  = queueMetrics.gauge("larmor_allocated_cores", "Cores held by jobs under way.")
	allocatedGPUs   = queueMetrics.gauge("larmor_allocated_gpus", "GPUs held by jobs under way.")
	allocatedMemory = queueMetrics.gauge("larmor_allocated_memory_bytes", "Host memory held by jobs under way.")
)

// queueCollector describes the jobs together.
type queueCollector struct{ store Store }

func (c *queueCollector) Describe(out chan<- *prometheus.Desc) { queueMetrics.describe(out) }

func (c *queueCollector) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), collectTimeout)
	defer cancel()
	counts, countErr := c.store.CountByState(ctx)
	oldest, waitErr := c.store.OldestChange(ctx, job.Queued)
	launched, launchedErr := c.store.InStates(ctx, job.Launched, time.Time{}, -1)
	scans, runningScans, scansErr := c.store.CountScans(ctx)
	if err := errors.Join(countErr, scansErr, waitErr, launchedErr); err != nil {
		out <- prometheus.NewInvalidMetric(storedJobs.desc, err)
		return
	}

	for number := range v1.JobState_name {
		if state := v1.JobState(number); state != v1.JobState_JOB_STATE_UNSPECIFIED {
			out <- storedJobs.of(float64(counts[state]), job.StateName(state))
		}
	}
	out <- storedScans.of(float64(runningScans), "running")
	out <- storedScans.of(float64(scans-runningScans), "at_rest")
	wait := 0.0
	if !oldest.IsZero() {
		wait = max(time.Since(oldest).Seconds(), 0)
	}
	out <- longestWait.of(wait)

	var cores, gpus, memory float64
	for _, record := range launched {
		if record.Launch.Pack != nil && !record.Launch.HasStarted {
			continue // it waits for what others hold
		}
		allocation := record.GetAllocation()
		ranks := float64(allocation.GetRanks())
		cores += executor.Cores(allocation)
		memory += ranks * float64(allocation.GetMemoryPerRankBytes())
		if allocation.GetBackend() == v1.Backend_BACKEND_CUDA {
			gpus += ranks / float64(max(allocation.GetJobsPerGpu(), 1))
		}
	}
	out <- allocatedCores.of(cores)
	out <- allocatedGPUs.of(gpus)
	out <- allocatedMemory.of(memory)
}
