package queue_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/executor"
	"larmor/services/internal/job"
	"larmor/services/internal/queue"
	"larmor/services/internal/rundir"
	"larmor/services/internal/store"
	"larmor/services/internal/testkit"
)

var oneCore = executor.Machine{Cores: 1}

func TestTheSolversOutcomeStandsAndIsNotRetried(t *testing.T) {
	r := newRig(t, oneCore)
	for outcome, want := range map[string]v1.JobState{
		"COMPLETED": job.Succeeded, "CONVERGED": job.Succeeded, "STABLE": job.Succeeded,
		"BAD_INPUT": job.Failed, "NUMERICAL_FAILURE": job.Failed, "NO_RESOURCES": job.Failed,
	} {
		for _, isCancelled := range []bool{false, true} {
			id := r.submit(1)
			if r.launched(id); isCancelled {
				_, err := r.Cancel(t.Context(), id)
				require.NoError(t, err)
			}
			r.finish(id, outcome)
			ended := r.await(id, want)
			assert.Equal(t, "OUTCOME_"+outcome, ended.GetOutcome().String())
			assert.Equal(t, "the solver's words", ended.GetStateMessage())
			assert.Equal(t, 1, r.starts(id))
		}
	}
}

func TestRetriesAreBoundedUnlessTheJobGetsFurther(t *testing.T) {
	r := newRig(t, oneCore, func(policy *queue.Policy) { policy.MaxRetries = 2 })
	id, behind := r.submit(1), r.submit(1)
	for step := 1; step <= 4; step++ {
		r.checkpoint(id, step)
		r.finish(id, "STOPPED")
	}
	r.checkpoint(id, 4)
	r.kill(id)
	r.launched(id)
	assert.Zero(t, r.starts(behind), "a retry keeps its place")
	require.NoError(t, os.WriteFile(filepath.Join(string(r.Directory(id)), rundir.LogFile), []byte("Segmentation fault\n"), 0o600))
	r.kill(id)

	failed := r.await(id, job.Failed)
	assert.Equal(t, "the solver ended without saying why (signal: killed), and 2 retries did not get it to a new checkpoint. Its log ends:\nSegmentation fault",
		failed.GetStateMessage())
	assert.EqualValues(t, 5, failed.GetRestarts())
	assert.Equal(t, 6, r.starts(id))
}

func TestAnEarlierLaunchsOutcomeIsNotTakenForThisOnes(t *testing.T) {
	r := newRig(t, oneCore)
	id := r.submit(1)
	r.finish(id, "NUMERICAL_FAILURE")
	r.await(id, job.Failed)
	resumed, err := r.Resume(t.Context(), id, nil, nil)
	require.NoError(t, err)
	assert.Zero(t, resumed.GetOutcome())
	assert.Nil(t, resumed.GetEndTime())
	r.kill(id)
	r.begin(id)
	assert.Equal(t, 3, r.starts(id))
}

func TestAnOutcomeSurvivesARestartAfterItWasRead(t *testing.T) {
	r := newRig(t, oneCore)
	id := r.submit(1)
	r.say(id, `"finished":{"outcome":"OUTCOME_CONVERGED","summary":{"steps":3}}`)
	testkit.Await(t, "the summary", func() bool { return r.get(id).GetProgress().GetSummary() != nil })
	r.restart(func() { r.kill(id) })
	r.await(id, job.Succeeded)
	assert.Equal(t, 1, r.starts(id))
}

func TestAKillCountsEvenIfTheServiceStopsWhileRemovingTheLaunch(t *testing.T) {
	r := newRig(t, oneCore)
	id := r.submit(1)
	r.launched(id)
	r.restart(func() { r.puppet.lingers = true })
	r.kill(id)
	testkit.Await(t, "the removal", func() bool { return !r.puppet.with(id, func(*puppetLaunch) {}) })
	r.restart(func() { r.puppet.lingers = false })
	assert.Equal(t, 2, r.launched(id).Number)
	assert.EqualValues(t, 1, r.get(id).GetRestarts())
}

func TestTheUserSeesWhyAJobHasNotBegun(t *testing.T) {
	r := newRig(t, oneCore)
	failStart := func(err error) func() { return func() { r.puppet.startError = err } }
	shows := func(id, message string) {
		testkit.Await(t, message, func() bool { return r.get(id).GetStateMessage() == message })
		assert.Equal(t, job.Starting, r.get(id).GetState())
	}
	r.restart(failStart(errors.New("over quota")))
	id := r.submit(1)
	shows(id, "over quota")
	r.restart(failStart(nil))
	r.launched(id)
	r.puppet.with(id, func(launch *puppetLaunch) { launch.status.Reason = "no GPU is free" })
	shows(id, "no GPU is free")
	r.finish(id, "COMPLETED")

	r.restart(failStart(executor.Refuse("no mpirun")))
	assert.Equal(t, "no mpirun", r.await(r.submit(1), job.Failed).GetStateMessage())
}

func TestSuspendCancelAndResume(t *testing.T) {
	r := newRig(t, oneCore)
	ctx, id, other := t.Context(), r.submit(1), r.submit(1)
	r.begin(id)
	for range 2 {
		stopping, err := r.Suspend(ctx, id)
		require.NoError(t, err)
		assert.Equal(t, job.Suspending, stopping.GetState())
	}
	_, err := r.Resume(ctx, id, nil, nil)
	require.ErrorContains(t, err, "is suspending")
	r.restart(func() { r.puppet.with(id, func(launch *puppetLaunch) { launch.stopAsked = false }) })
	r.launched(id, isAskedToStop)
	r.checkpoint(id, 25)
	r.finish(id, "STOPPED")
	suspended := r.await(id, job.Suspended)
	assert.Equal(t, "stopped with a checkpoint at t = 2.5", suspended.GetStateMessage())
	assert.Zero(t, suspended.GetRestarts())

	r.begin(other)
	_, err = r.Resume(ctx, id, new(2.0), nil)
	require.ErrorContains(t, err, "has reached t = 2.5")
	resumed, err := r.Resume(ctx, id, nil, nil)
	require.NoError(t, err)
	assert.EqualValues(t, 1, resumed.GetQueuePosition())
	cancelled, err := r.Cancel(ctx, id)
	require.NoError(t, err)
	assert.Equal(t, job.Cancelled, cancelled.GetState())
	_, err = r.Suspend(ctx, id)
	require.EqualError(t, err, "job "+id+" is cancelled, so it cannot be suspended")
	assert.Equal(t, 1, r.starts(id))
}

func TestASolverThatWillNotStopIsKilled(t *testing.T) {
	r := newRig(t, oneCore, func(policy *queue.Policy) { policy.StopGrace = 20 * time.Millisecond })
	id := r.submit(1)
	r.begin(id)
	_, err := r.Cancel(t.Context(), id)
	require.NoError(t, err)
	assert.Equal(t, "it did not stop within 20ms and was killed", r.await(id, job.Cancelled).GetStateMessage())
	assert.False(t, r.puppet.with(id, func(*puppetLaunch) {}))
}

func TestAJobIsExtendedWhileItRunsAndAfterwards(t *testing.T) {
	r := newRig(t, executor.Machine{Cores: 2})
	ctx, id := t.Context(), r.submit(1)
	r.begin(id)
	_, err := r.Resume(ctx, id, new(5.0), nil)
	require.ErrorContains(t, err, "before moving its end earlier")
	_, err = r.Resume(ctx, id, nil, &v1.Resources{Ranks: 2})
	require.ErrorContains(t, err, "before changing its resources")
	_, err = r.Resume(ctx, id, new(20.0), nil)
	require.NoError(t, err)
	r.say(id, `"steps":{"firstStep":1,"count":50,"simulatedTime":5,"seconds":100,"remainingSeconds":100}`)
	testkit.Await(t, "progress", func() bool { return r.get(id).GetProgress().GetStep() == 50 })
	assert.InDelta(t, 0.25, r.get(id).GetProgress().GetFraction(), 1e-12)
	assert.InDelta(t, 300, r.get(id).GetProgress().GetRemainingSeconds(), 1e-9)

	r.finish(id, "COMPLETED")
	assert.InDelta(t, 20, r.launched(id).Until, 0)
	r.finish(id, "COMPLETED")
	assert.Zero(t, r.await(id, job.Succeeded).GetRestarts())

	_, err = r.Resume(ctx, id, nil, nil)
	require.ErrorContains(t, err, "give an end time beyond 20")
	_, err = r.Resume(ctx, id, new(30.0), &v1.Resources{Ranks: 2})
	require.NoError(t, err)
	assert.EqualValues(t, 2, r.launched(id).Allocation.GetRanks())
	assert.InDelta(t, 30, r.launched(id).Until, 0)
}

// summarize leaves a summary.json with these fields, as a solver does.
func (r *rig) summarize(id, fields string) {
	path := filepath.Join(string(r.Directory(id)), "summary.json")
	require.NoError(r.T, os.WriteFile(path, []byte(`{"version":1,`+fields+`}`), 0o600))
}

func TestAJobThatConvergedIsExtendedFromWhereItEnded(t *testing.T) {
	r := newRig(t, oneCore)
	ctx, id := t.Context(), r.submit(1)
	r.begin(id)
	r.say(id, `"steps":{"firstStep":1,"count":40,"simulatedTime":4}`)
	r.checkpoint(id, 40)
	r.summarize(id, `"outcome":"OUTCOME_CONVERGED","simulatedTime":4`)
	r.finish(id, "CONVERGED")
	assert.InDelta(t, 10, r.await(id, job.Succeeded).GetUntil(), 0)
	for _, until := range []*float64{nil, new(4.0)} {
		_, err := r.Resume(ctx, id, until, nil)
		require.ErrorContains(t, err, "give an end time beyond 4")
	}
	_, err := r.Resume(ctx, id, new(6.0), nil)
	require.NoError(t, err)
	assert.Equal(t, "--set=MAX_TIME=2", r.launched(id).EndFlag())
	r.checkpoint(id, 50)
	r.finish(id, "STOPPED")
	assert.Equal(t, "--until=6", r.launched(id).EndFlag())
}

func TestAnExtendedJobKeepsItsLastAnswerUntilItHasAnother(t *testing.T) {
	r := newRig(t, oneCore)
	ctx, id := t.Context(), r.submit(1)
	r.summarize(id, `"outcome":"OUTCOME_COMPLETED"`)
	r.finish(id, "COMPLETED")
	answer := r.await(id, job.Succeeded).GetAnswer()
	require.NotNil(t, answer)

	_, err := r.Resume(ctx, id, new(20.0), nil)
	require.NoError(t, err)
	r.begin(id)
	_, err = r.Cancel(ctx, id)
	require.NoError(t, err)
	r.finish(id, "STOPPED")
	cancelled := r.await(id, job.Cancelled)
	assert.Nil(t, cancelled.GetAnswer())
	assert.True(t, proto.Equal(answer, cancelled.GetLastAnswer()))

	_, err = r.Resume(ctx, id, nil, nil)
	require.NoError(t, err)
	r.finish(id, "COMPLETED")
	assert.Nil(t, r.await(id, job.Succeeded).GetLastAnswer())
}

func TestDeletionLeavesNothing(t *testing.T) {
	r := newRig(t, oneCore)
	running, queued, last := r.submit(1), r.submit(1), r.submit(1)
	r.begin(running)
	for _, id := range []string{queued, running} {
		require.ErrorAs(t, r.Delete(t.Context(), id, false), new(executor.Refusal))
		require.NoError(t, r.Delete(t.Context(), id, true))
		require.ErrorIs(t, r.Delete(t.Context(), id, true), store.ErrNotFound)
		assert.NoDirExists(t, string(r.Directory(id)))
		assert.False(t, r.puppet.with(id, func(*puppetLaunch) {}))
	}
	assert.Zero(t, r.starts(queued))
	r.finish(last, "COMPLETED")
	r.await(last, job.Succeeded)
	require.NoError(t, r.Delete(t.Context(), last, false))
}
