package queue_test

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/executor"
	"larmor/services/internal/job"
	"larmor/services/internal/queue"
	"larmor/services/internal/rundir"
	"larmor/services/internal/store"
	"larmor/services/internal/testkit"
)

// memoryPerRank is what the puppet allocates.
const memoryPerRank = 10

// puppet is an executor whose launches do what a test tells them, so that the queue's decisions can
// be seen one at a time. The packages local and server, and tests/service, use the real solver.
type puppet struct {
	mutex    sync.Mutex
	machine  executor.Machine
	launches map[string]*puppetLaunch
	starts   map[string]int
	// startError is what Start returns.
	startError error
	// lingers keeps Remove from ever being done.
	lingers bool
}

type puppetLaunch struct {
	executor.Launch
	status    executor.Status
	stopAsked bool
}

func (p *puppet) Capacity() executor.Capacity {
	machine := p.machine
	return executor.Capacity{Jobs: 100, Machine: &machine, Poll: 2 * time.Millisecond}
}

func (*puppet) Allocate(_ context.Context, request *v1.Resources, _ executor.Planner) (*v1.Allocation, *v1.Plan, error) {
	return &v1.Allocation{Backend: request.GetBackend(), Ranks: cmp.Or(request.GetRanks(), 1), ThreadsPerRank: 1, MemoryPerRankBytes: memoryPerRank}, nil, nil
}

func (p *puppet) with(id string, act func(*puppetLaunch)) (found bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	launch, found := p.launches[id]
	if found {
		act(launch)
	}
	return found
}

func (p *puppet) Start(_ context.Context, launch executor.Launch) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.launches[launch.JobID] == nil && p.startError == nil {
		p.launches[launch.JobID] = &puppetLaunch{Launch: launch, status: executor.Status{Phase: executor.Alive}}
		p.starts[launch.JobID]++
	}
	return p.startError
}

func (p *puppet) Observe(_ context.Context, launch executor.Launch) (status executor.Status, _ error) {
	p.with(launch.JobID, func(found *puppetLaunch) { status = found.status })
	return status, nil
}

func (p *puppet) Stop(_ context.Context, launch executor.Launch) error {
	p.with(launch.JobID, func(found *puppetLaunch) { found.stopAsked = true })
	return nil
}

func (p *puppet) Remove(_ context.Context, launch executor.Launch) (bool, error) {
	return !p.with(launch.JobID, func(*puppetLaunch) { delete(p.launches, launch.JobID) }) && !p.lingers, nil
}

type rig struct {
	*testing.T
	*queue.Queue
	puppet *puppet
}

func newRig(t *testing.T, machine executor.Machine, adjust ...func(*queue.Policy)) *rig {
	t.Helper()
	folder := t.TempDir()
	jobs, err := store.Open(t.Context(), folder)
	require.NoError(t, err)
	machine.MemoryBytes = cmp.Or(machine.MemoryBytes, 100*memoryPerRank)
	r := &rig{T: t, puppet: &puppet{machine: machine, launches: map[string]*puppetLaunch{}, starts: map[string]int{}}}
	options := queue.Options{Store: jobs, Executor: r.puppet, Runs: filepath.Join(folder, "runs"), Policy: queue.DefaultPolicy, Log: testkit.Log(t)}
	options.Policy.RetryDelay = time.Millisecond
	for _, change := range adjust {
		change(&options.Policy)
	}
	r.open(options)
	t.Cleanup(func() {
		r.Close()
		assert.NoError(t, jobs.Close())
	})
	return r
}

func (r *rig) open(options queue.Options) {
	var err error
	r.Queue, err = queue.Open(r.Context(), options)
	require.NoError(r, err)
}

// restart replaces the queue, and does something while there is none.
func (r *rig) restart(meanwhile func()) {
	r.Close()
	meanwhile()
	r.open(r.Options)
}

func request(ranks uint32, backend v1.Backend) *v1.SubmitJobRequest {
	return &v1.SubmitJobRequest{Deck: testkit.Deck(), Until: new(10.0), Resources: &v1.Resources{Ranks: ranks, Backend: backend}}
}

func (r *rig) submitOn(ranks uint32, backend v1.Backend) string {
	submitted, err := r.Submit(r.Context(), "", request(ranks, backend))
	require.NoError(r, err)
	return submitted.GetId()
}

func (r *rig) submit(ranks uint32) string { return r.submitOn(ranks, v1.Backend_BACKEND_CPU) }

func (r *rig) get(id string) *v1.Job {
	found, err := r.Get(r.Context(), id)
	require.NoError(r, err)
	return found
}

func (r *rig) await(id string, state v1.JobState) (found *v1.Job) {
	r.Helper()
	testkit.Await(r.T, state.String(), func() bool {
		found = r.get(id)
		return found.GetState() == state || job.HasEnded(found.GetState())
	})
	require.Equal(r, state, found.GetState(), found.GetStateMessage())
	return found
}

// launched waits for a launch that is alive and meets the condition, if one is given.
func (r *rig) launched(id string, condition ...func(*puppetLaunch) bool) (seen puppetLaunch) {
	testkit.Await(r.T, "a launch", func() bool {
		return r.puppet.with(id, func(found *puppetLaunch) { seen = *found }) &&
			seen.status.Phase == executor.Alive && (condition == nil || condition[0](&seen))
	})
	return seen
}

func isAskedToStop(launch *puppetLaunch) bool { return launch.stopAsked }

// say writes an event as the job's solver, whose attempts are its launches.
func (r *rig) say(id, format string, args ...any) {
	launch := r.launched(id)
	file, err := launch.Directory.Append(rundir.EventsFile)
	require.NoError(r, err)
	_, err = fmt.Fprintf(file, `{"version":1,"attempt":%d,"time":"2026-03-01T00:00:00Z",%s}`+"\n", launch.Number, fmt.Sprintf(format, args...))
	require.NoError(r, err)
	require.NoError(r, file.Close())
}

func (r *rig) begin(id string) {
	r.say(id, `"started":{"timeStep":0.1}`)
	r.await(id, job.Running)
}

func (r *rig) checkpoint(id string, step int) {
	for _, name := range []string{rundir.CheckpointFile, "out.cgyro.tag"} {
		require.NoError(r, os.WriteFile(filepath.Join(string(r.Directory(id)), name), nil, 0o600))
	}
	r.say(id, `"checkpoint":{"step":%d,"simulatedTime":%g}`, step, float64(step)/10)
}

func (r *rig) kill(id string) {
	r.launched(id)
	r.puppet.with(id, func(found *puppetLaunch) {
		found.status = executor.Status{Phase: executor.Ended, Reason: "signal: killed"}
	})
}

func (r *rig) finish(id, outcome string) {
	r.say(id, `"finished":{"outcome":"OUTCOME_%s","message":"the solver's words"}`, outcome)
	r.kill(id)
}

func (r *rig) starts(id string) int {
	r.puppet.mutex.Lock()
	defer r.puppet.mutex.Unlock()
	return r.puppet.starts[id]
}
