package queue

import (
	"context"
	"math"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	v1 "larmor/services/gen/larmor/v1"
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
	waiters, left := q.survey()
	whole, again, isPacked := executor.EmptyRoom(q.capacity), time.Hour, map[*waiter]bool{}
	for _, next := range waiters {
		if left.IsFull() || ctx.Err() != nil {
			break
		}
		var err error
		switch delay := time.Until(next.notBefore); {
		case isPacked[next]:
		case !whole.Fits(next.allocation):
			err = q.dismiss(ctx, next)
		case delay > 0:
			again = min(again, delay)
			left.Claim(next.allocation)
		case left.Fits(next.allocation):
			// On a full disk, the whole line would fail one after another.
			if q.Ready(ctx) != nil {
				return troublePause
			}
			members, pack := q.gather(next, waiters, isPacked)
			err = q.launch(ctx, members, job.Launch{GPUs: left.Claim(next.allocation), Pack: pack})
		default:
			left.Claim(next.allocation)
		}
		if isNews(ctx, err) {
			q.Log.Error("cannot launch a job", "job_id", next.id, "error", err)
			again = min(again, troublePause)
		}
	}
	return again
}

// survey returns the line and the room that is left, as they are at one moment.
func (q *Queue) survey() ([]*waiter, *executor.Room) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	left, isCounted := executor.EmptyRoom(q.capacity), map[string]bool{}
	for _, follower := range q.followers {
		record := follower.record.Load()
		if pack := record.Launch.Pack; pack != nil {
			if isCounted[pack.ID] {
				continue
			}
			isCounted[pack.ID] = true
		}
		left.Hold(record.GetAllocation(), record.Launch.GPUs)
	}
	return q.line.all(), left
}

// changeWaiters edits the jobs, but for any that a user has changed since the line was read.
func (q *Queue) changeWaiters(ctx context.Context, waiters []*waiter, edit func(*job.Record) error) error {
	var ids []string
	for _, next := range waiters {
		ids = append(ids, next.id)
	}
	return q.changeAll(ctx, ids, func(record *job.Record) error {
		if record.GetState() != job.Queued || !proto.Equal(record.GetAllocation(), waiters[slices.Index(ids, record.GetId())].allocation) {
			return errUnchanged
		}
		return edit(record)
	})
}

// launch gives jobs their next launch, which is like the one given.
func (q *Queue) launch(ctx context.Context, waiters []*waiter, like job.Launch) error {
	// What is in the file now, a torn last line included, belongs to earlier launches.
	offsets := map[string]int64{}
	for _, next := range waiters {
		var err error
		if offsets[next.id], err = q.Directory(next.id).Size(rundir.EventsFile); err != nil {
			return err
		}
	}
	return q.changeWaiters(ctx, waiters, func(record *job.Record) error {
		like.Number, like.Until, like.Duration = record.Launch.Number+1, record.GetUntil(), durationOf(record)
		record.Launch, record.EventsOffset = like, offsets[record.GetId()]
		return record.MoveTo(job.Starting, "")
	})
}

// durationOf is how far a job is to go from the checkpoint at which it converged, and 0 anywhere else.
// From there, the solver would take no step towards an end time that is short of its earlier one.
func durationOf(record *job.Record) float64 {
	const rounding = 1e-4 // of a summary's time
	last, from := record.GetLastAnswer(), record.GetProgress().GetCheckpoint().GetSimulatedTime()
	if last.GetOutcome() != v1.Outcome_OUTCOME_CONVERGED || math.Abs(from-last.GetSimulatedTime()) > rounding*from {
		return 0
	}
	return record.GetUntil() - from
}

// dismiss fails a job that was accepted when the service had more to give.
func (q *Queue) dismiss(ctx context.Context, next *waiter) error {
	return q.changeWaiters(ctx, []*waiter{next}, func(record *job.Record) error {
		return record.MoveTo(job.Failed, "the service no longer has the cores, GPUs or memory that this job was planned for: resume it to plan it again")
	})
}
