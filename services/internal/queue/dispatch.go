package queue

import (
	"context"
	"time"

	"google.golang.org/protobuf/proto"

	"larmor/services/internal/executor"
	"larmor/services/internal/job"
	"larmor/services/internal/rundir"
)

// dispatch launches queued jobs whenever something changes.
func (q *Queue) dispatch(ctx context.Context) {
	for q.changed.Wait(ctx, q.launchWhatFits(ctx)) {
		continue
	}
}

// launchWhatFits goes down the line. A job that must wait claims its room all the same, so those
// behind it can use only what it will not need, and a large job is never starved by small ones.
// It returns how soon to look again even if nothing changes.
func (q *Queue) launchWhatFits(ctx context.Context) time.Duration {
	whole, left, again := executor.EmptyRoom(q.capacity), q.roomLeft(), time.Hour
	for _, next := range q.line.all() {
		if left.IsFull() || ctx.Err() != nil {
			break
		}
		var err error
		switch delay := time.Until(next.notBefore); {
		case !whole.Fits(next.allocation):
			err = q.dismiss(ctx, next)
		case delay > 0:
			again = min(again, delay)
			left.Claim(next.allocation)
		case left.Fits(next.allocation):
			err = q.launch(ctx, next, left.Claim(next.allocation))
		default:
			left.Claim(next.allocation)
		}
		if err != nil && ctx.Err() == nil {
			q.Log.Error("cannot launch a job", "job_id", next.id, "error", err)
			again = min(again, troublePause)
		}
	}
	return again
}

func (q *Queue) roomLeft() *executor.Room {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	left := executor.EmptyRoom(q.capacity)
	for _, follower := range q.followers {
		record := follower.record.Load()
		left.Hold(record.GetAllocation(), record.Launch.GPUs)
	}
	return left
}

// changeWaiter edits the job unless a user has changed it since the line was read.
func (q *Queue) changeWaiter(ctx context.Context, next *waiter, edit func(*job.Record) error) error {
	_, err := q.change(ctx, next.id, func(record *job.Record) error {
		if record.GetState() != job.Queued || !proto.Equal(record.GetAllocation(), next.allocation) {
			return errUnchanged
		}
		return edit(record)
	})
	return err
}

func (q *Queue) launch(ctx context.Context, next *waiter, gpus []string) error {
	// What is in the file now, a torn last line included, belongs to earlier launches.
	offset, err := q.Directory(next.id).Size(rundir.EventsFile)
	if err != nil {
		return err
	}
	return q.changeWaiter(ctx, next, func(record *job.Record) error {
		record.Launch = job.Launch{Number: record.Launch.Number + 1, Until: record.GetUntil(), GPUs: gpus}
		record.EventsOffset = offset
		return record.MoveTo(job.Starting, "")
	})
}

// dismiss fails a job that was accepted when the service had more to give.
func (q *Queue) dismiss(ctx context.Context, next *waiter) error {
	return q.changeWaiter(ctx, next, func(record *job.Record) error {
		return record.MoveTo(job.Failed, "the service no longer has the cores, GPUs or memory that this job was planned for: resume it to plan it again")
	})
}
