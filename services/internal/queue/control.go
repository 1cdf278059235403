package queue

import (
	"cmp"
	"context"
	"errors"
	"time"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/executor"
	"larmor/services/internal/job"
	"larmor/services/internal/store"
)

// control makes a user's change to a job.
func (q *Queue) control(ctx context.Context, id string, edit func(*job.Record) error) (*v1.Job, error) {
	record, err := q.change(ctx, id, func(record *job.Record) error {
		if record.GetAdopted() {
			return executor.Refuse("job %s was started outside the service, which only observes it: use kubectl", id)
		}
		return edit(record)
	})
	if err != nil {
		return nil, err
	}
	return q.WithPosition(record.Job), nil
}

// Cancel ends a job. One that is launched first writes a checkpoint.
func (q *Queue) Cancel(ctx context.Context, id string) (*v1.Job, error) {
	return q.control(ctx, id, halt(job.Cancelling, job.Cancelled))
}

// Suspend sets a job aside. One that is launched first writes a checkpoint.
func (q *Queue) Suspend(ctx context.Context, id string) (*v1.Job, error) {
	return q.control(ctx, id, halt(job.Suspending, job.Suspended))
}

func halt(stopping, stopped v1.JobState) func(*job.Record) error {
	return func(record *job.Record) error {
		switch state := record.GetState(); {
		case state == stopping || state == stopped:
			return errUnchanged
		case job.IsLaunched(state) && record.MoveTo(stopping, "") == nil:
			return nil
		default:
			return record.MoveTo(stopped, "")
		}
	}
}

// Resume queues a job that is at rest, or moves the end of one that is under way further off. until
// and resources replace the job's own, unless they are nil.
func (q *Queue) Resume(ctx context.Context, id string, until *float64, resources *v1.Resources) (*v1.Job, error) {
	stored, err := q.Store.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	if !stored.GetAdopted() && stored.GetState() != job.Deleting {
		if err := cmp.Or(q.checkResumable(stored), q.Ready(ctx)); err != nil {
			return nil, err
		}
	}
	// The machine may have changed since the job was planned.
	var allocation *v1.Allocation
	if job.IsAtRest(stored.GetState()) && !stored.GetAdopted() {
		if _, allocation, err = q.plan(ctx, q.Solver, q.Directory(id), cmp.Or(resources, stored.GetResources())); err != nil {
			return nil, err
		}
	}
	return q.control(ctx, id, func(record *job.Record) error {
		if record.GetSeeksModes() && (until != nil || record.GetState() == job.Succeeded) {
			return executor.Refuse("job %s searches for modes with EIGEN_MODES, which takes no time steps: it has no end time, and cannot be extended", id)
		}
		end := *cmp.Or(until, &record.Until)
		if allocation == nil || !job.IsAtRest(record.GetState()) {
			return extend(record, end, resources)
		}
		if err := cmp.Or(checkNewEnd(record, until), q.checkRoom(1)); err != nil {
			return err
		}
		return q.requeue(record, end, allocation, cmp.Or(resources, record.GetResources()))
	})
}

// requeue puts a job that is at rest at the end of the line. It needs the mutex.
func (q *Queue) requeue(record *job.Record, end float64, allocation *v1.Allocation, resources *v1.Resources) error {
	if err := q.checkResumable(record); err != nil {
		return err
	}
	q.lastOrder++
	record.Order, record.Failures, record.NotBefore = q.lastOrder, 0, time.Time{}
	record.Until, record.Allocation, record.Resources = end, allocation, resources
	return record.MoveTo(job.Queued, whyFromTheStart(record))
}

// checkNewEnd refuses an end that leaves a job at rest nothing to do. A nil one is the job's own.
func checkNewEnd(record *job.Record, until *float64) error {
	end, reached := *cmp.Or(until, &record.Until), record.GetProgress().GetCheckpoint().GetSimulatedTime()
	if record.GetState() != job.Succeeded {
		if end != record.GetUntil() && end <= reached {
			return executor.Refuse("job %s has reached t = %g: give an end time beyond that", record.GetId(), reached)
		}
		return nil
	}
	// One that converged ended before its end time.
	if reached = record.GetProgress().GetSimulatedTime(); record.GetOutcome() == v1.Outcome_OUTCOME_COMPLETED {
		reached = record.GetUntil()
	}
	if until == nil || end <= reached {
		return executor.Refuse("job %s has succeeded: to extend it, give an end time beyond %g", record.GetId(), reached)
	}
	return nil
}

// extend changes a job that is under way. Its solver stops at the old end, and is then launched again.
func extend(record *job.Record, end float64, resources *v1.Resources) error {
	id, state := record.GetId(), record.GetState()
	switch {
	case state != job.Queued && state != job.Starting && state != job.Running:
		return executor.Refuse("job %s is %s: try again when that is done", id, job.StateName(state))
	case resources != nil && !sameResources(resources, record.GetResources()):
		return executor.Refuse("job %s is %s: suspend it before changing its resources", id, job.StateName(state))
	case end < record.GetUntil():
		return executor.Refuse("job %s is %s: suspend it before moving its end earlier", id, job.StateName(state))
	case end == record.GetUntil():
		return errUnchanged
	default:
		record.Until = end
		return nil
	}
}

func sameResources(a, b *v1.Resources) bool {
	return a.GetBackend() == b.GetBackend() && a.GetRanks() == b.GetRanks() && a.GetThreadsPerRank() == b.GetThreadsPerRank()
}

// Delete removes a job and its files, and waits until they are gone. If ctx ends first, the removal
// goes on. Without force it refuses a job that is under way.
func (q *Queue) Delete(ctx context.Context, id string, force bool) error {
	changes := q.Store.Subscribe(id)
	defer changes.Close()
	_, err := q.change(ctx, id, func(record *job.Record) error {
		switch state := record.GetState(); {
		case state == job.Deleting:
			return errUnchanged
		case record.GetAdopted() && q.isSighted(id):
			return executor.Refuse("job %s was started outside the service: delete its MPIJob with kubectl first", id)
		case !job.IsAtRest(state) && !force:
			return executor.Refuse("job %s is %s: stop it first, or force its deletion", id, job.StateName(state))
		default:
			return record.MoveTo(job.Deleting, "")
		}
	})
	for err == nil {
		select {
		case <-changes.Ready():
			if left, isChanged := changes.Take()[id]; isChanged && left == nil {
				return nil
			}
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return err
}

// erase ends a deletion, when nothing can write to the run directory any more.
func (q *Queue) erase(ctx context.Context, id string) error {
	if err := q.Directory(id).Remove(); err != nil {
		return err
	}
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if err := q.Store.Delete(ctx, id); err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	q.Log.Info("job deleted", "job_id", id)
	delete(q.followers, id)
	q.changed.Raise()
	return nil
}
