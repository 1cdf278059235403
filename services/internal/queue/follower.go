package queue

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"larmor/services/internal/events"
	"larmor/services/internal/executor"
	"larmor/services/internal/job"
	"larmor/services/internal/rundir"
	"larmor/services/internal/store"
	"larmor/services/internal/wake"
)

const (
	// savePeriod spares the disk. Watchers get events at once, and a change of state is not delayed.
	savePeriod = time.Second
	stopPeriod = 250 * time.Millisecond
	// exitGrace is how long a solver that has given its outcome may take to end.
	exitGrace = time.Minute
	// troublePause is the wait after an error that may pass.
	troublePause = 3 * time.Second
)

// follower sees one launch through, from Starting until it is concluded. It alone takes a job out of
// the launched states. It acts on how things stand, never on what it did last.
type follower struct {
	queue  *Queue
	launch executor.Launch
	// record is the stored job, which users change too.
	record  atomic.Pointer[job.Record]
	changed wake.Signal

	tally                        tally
	saved, stopAsked             time.Time
	stopping, finished, departed since
	// hasBegun means that the executor has shown the launch running, whatever its events do.
	hasBegun bool
	// unanswered is how long the summary of a launch that has succeeded has been awaited.
	unanswered since
}

func newFollower(q *Queue, record *job.Record) *follower {
	f := &follower{queue: q, changed: wake.NewSignal(), tally: newTally(record), launch: executor.Launch{
		JobID:      record.GetId(),
		Number:     record.Launch.Number,
		Directory:  q.Directory(record.GetId()),
		Until:      record.Launch.Until,
		Duration:   record.Launch.Duration,
		Allocation: record.GetAllocation(),
		GPUs:       record.Launch.GPUs,
		Pack:       record.Launch.Pack,
	}}
	f.record.Store(record)
	return f
}

func (f *follower) notify(record *job.Record) {
	if f.record.Swap(record).GetState() != record.GetState() {
		f.changed.Raise()
	}
}

func (f *follower) run(ctx context.Context) {
	for {
		done, err := f.step(ctx)
		pause := f.queue.capacity.Poll
		if isNews(ctx, err) {
			f.queue.Log.Error("cannot follow a job", "job_id", f.launch.JobID, "error", err)
		}
		if err != nil {
			pause = troublePause
		}
		if (done && err == nil) || !f.changed.Wait(ctx, pause) {
			return
		}
	}
}

func (f *follower) step(ctx context.Context) (done bool, err error) {
	isDeleting := f.record.Load().GetState() == job.Deleting
	if f.record.Load().Launch.Ending == nil && !isDeleting {
		if err := f.attend(ctx); err != nil || f.record.Load().Launch.Ending == nil {
			return false, err
		}
	}
	if gone, err := f.queue.Executor.Remove(ctx, f.launch); err != nil || !gone {
		return false, err
	}
	if isDeleting {
		return true, f.queue.erase(ctx, f.launch.JobID)
	}
	return f.conclude(ctx)
}

// attend starts, stops and reports on a launch that is not known to be over.
func (f *follower) attend(ctx context.Context) error {
	// In this order, no event of a launch that has ended can be missed.
	status, err := f.queue.Executor.Observe(ctx, f.launch)
	if err != nil {
		return err
	}
	if err := f.readEvents(); err != nil {
		return err
	}
	state := f.record.Load().GetState()
	f.hasBegun = f.hasBegun || (status.Phase == executor.Alive && status.Reason == "")
	isUntried := status.Phase == executor.Absent && f.tally.launch.Attempt == 0 && !f.hasBegun
	hasLeft := f.departed.lasted(status.Phase != executor.Alive, f.queue.capacity.Lag)
	switch {
	case isUntried && state == job.Starting:
		return f.start(ctx)
	case status.Phase != executor.Alive:
		if isUntried || status.IsPassedOver || f.tally.hasOutcome() || hasLeft {
			return f.end(ctx, job.Ending{Reason: status.Reason, IsPassedOver: status.IsPassedOver})
		}
		return nil
	case f.finished.lasted(f.tally.hasOutcome(), exitGrace):
		return f.end(ctx, job.Ending{})
	case state == job.Suspending || state == job.Cancelling:
		err = f.stop(ctx)
	}
	return errors.Join(err, f.save(ctx, status.Reason))
}

func (f *follower) start(ctx context.Context) error {
	err := f.queue.Executor.Start(ctx, f.launch)
	if refusal, ok := errors.AsType[executor.Refusal](err); ok {
		return f.end(ctx, job.Ending{Reason: refusal.Error(), IsRefused: true})
	} else if err != nil {
		return errors.Join(err, f.save(ctx, err.Error()))
	}
	return nil
}

func (f *follower) stop(ctx context.Context) error {
	if f.stopping.lasted(true, f.queue.Policy.StopGrace) {
		return f.end(ctx, job.Ending{Reason: "it did not stop within " + f.queue.Policy.StopGrace.String() + " and was killed"})
	}
	if time.Since(f.stopAsked) < stopPeriod {
		return nil
	}
	f.stopAsked = time.Now()
	return f.queue.Executor.Stop(ctx, f.launch)
}

// end stores that the launch is over, which its removal leaves no trace of.
func (f *follower) end(ctx context.Context, ending job.Ending) error {
	f.tally.launch.Ending = &ending
	_, err := f.queue.change(ctx, f.launch.JobID, func(record *job.Record) error {
		f.tally.writeTo(record)
		return nil
	})
	return err
}

func (f *follower) readEvents() error {
	for {
		batch, next, err := events.Read(f.launch.Directory, f.tally.offset)
		if err != nil || next == f.tally.offset {
			return err
		}
		f.queue.Store.Announce(f.launch.JobID, store.Growth{From: f.tally.offset, To: next, Events: batch})
		for _, event := range batch {
			f.tally.add(event)
		}
		f.tally.offset = next
	}
}

// save stores what is new: the tally, that the solver is stepping, or why it is not yet.
func (f *follower) save(ctx context.Context, whyWaiting string) error {
	record := f.record.Load()
	isUrgent := record.GetState() == job.Starting && (f.tally.hasStarted() || whyWaiting != record.GetStateMessage())
	isDue := f.tally.offset != record.EventsOffset && time.Since(f.saved) >= savePeriod
	if !isUrgent && !isDue {
		return nil
	}
	f.saved = time.Now()
	_, err := f.queue.change(ctx, f.launch.JobID, func(record *job.Record) error {
		f.tally.writeTo(record)
		if record.GetState() != job.Starting {
			return nil
		}
		if f.tally.hasStarted() {
			return record.MoveTo(job.Running, "")
		}
		record.StateMessage = whyWaiting
		return nil
	})
	return err
}

// conclude decides what becomes of a job whose launch is gone.
func (f *follower) conclude(ctx context.Context) (done bool, err error) {
	if err := f.readEvents(); err != nil {
		return false, err
	}
	if !f.unanswered.lasted(true, f.queue.capacity.Lag) && isAnswerLate(f.launch.Directory, f.tally.launch) {
		return false, nil
	}
	lastWords := f.launch.Directory.LastLines(rundir.LogFile)
	answer := f.queue.readAnswer(ctx, f.launch.JobID, f.tally.launch.Outcome)
	if ctx.Err() != nil {
		return false, ctx.Err()
	}
	record, err := f.queue.change(ctx, f.launch.JobID, func(record *job.Record) error {
		if record.GetState() == job.Deleting {
			return errUnchanged
		}
		f.tally.writeTo(record)
		record.Launch.GPUs, record.Answer = nil, answer
		if answer != nil && !f.tally.hasStarted() {
			record.Progress.SimulatedTime = answer.GetSimulatedTime() // no step of this launch has told it
		}
		return f.queue.Policy.judge(record, lastWords)
	})
	return err == nil && record.GetState() != job.Deleting, err
}

// since measures how long a condition has held.
type since struct{ first time.Time }

func (s *since) lasted(holds bool, duration time.Duration) bool {
	if !holds {
		s.first = time.Time{}
		return false
	}
	if s.first.IsZero() {
		s.first = time.Now()
	}
	return time.Since(s.first) >= duration
}
