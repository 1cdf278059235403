package scanrun

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/executor"
	"larmor/services/internal/job"
	"larmor/services/internal/rundir"
	"larmor/services/internal/scan"
	"larmor/services/internal/scheduler"
)

// solve runs a point. Unless that gives an answer, the summary has only an outcome and a message. There is
// none if the task is to join the line again, as when its pack ended before its turn or its wall time was up.
func (r *Runner) solve(ctx context.Context, task *scan.Task, record *job.Record, origin rundir.Dir, advance func(fraction float64), wait func(why string)) *v1.RunSummary {
	dir := scan.PointDir(r.Path, task.Point.GetLabel())
	supervisor := scheduler.Supervise(r.executor, record, dir)
	supervisor.Heard = func(_, _ int64, batch []*v1.Event) {
		fraction := 0.0
		for _, event := range batch {
			fraction = max(fraction, event.GetSteps().GetProgress())
		}
		advance(fraction)
	}
	err := r.prepare(ctx, *task, dir)
	if err != nil {
		supervisor.Launch.Ending = &job.Ending{Reason: err.Error()}
	}
	// A point that has begun goes on, wherever it came from.
	if task.Problem.GetNonlinear() && !dir.HasCheckpoint() {
		supervisor.StartFrom(origin)
	}
	// A directory whose events cannot be read is for the solver to complain of.
	supervisor.Offset, _ = dir.Size(rundir.EventsFile)
	why := ""
	supervisor.SeeThrough(ctx, r.Kill, func(status executor.Status) {
		if status.Phase == executor.Alive && status.Reason != why {
			why = status.Reason
			wait(why)
		}
	})

	switch launch, reason := supervisor.Launch, supervisor.Launch.Ending.Reason; {
	// A solver that found the directory locked must not take its holder's success for its own.
	case job.IsAnswer(launch.Outcome) && (reason == "" || launch.Ending.IsEvicted):
		return r.readAnswer(context.WithoutCancel(ctx), *task, dir, launch)
	case err == nil && ctx.Err() == nil && scheduler.MayBeInnocent(record, launch):
		task.Allocation = executor.SetApart(task.Allocation)
		return nil
	case ctx.Err() == nil && (launch.Ending.IsPassedOver || supervisor.IsToGoOn(record)):
		return nil
	case err == nil && ctx.Err() == nil && isFirstFalseStart(record, launch):
		return nil
	case launch.Outcome != v1.Outcome_OUTCOME_UNSPECIFIED && !job.IsAnswer(launch.Outcome):
		return &v1.RunSummary{Outcome: launch.Outcome, Message: launch.Message}
	case ctx.Err() != nil:
		return &v1.RunSummary{Outcome: v1.Outcome_OUTCOME_STOPPED}
	case launch.Ending.IsCancelled:
		return &v1.RunSummary{Outcome: v1.Outcome_OUTCOME_STOPPED, Message: reason}
	case errors.Is(err, rundir.ErrInUse):
		return &v1.RunSummary{Outcome: v1.Outcome_OUTCOME_NO_RESOURCES, Message: reason}
	case launch.Ending.IsRefused:
		return &v1.RunSummary{Message: reason}
	case reason == "":
		return &v1.RunSummary{Message: "the solver did not say how it ended"}
	default:
		return &v1.RunSummary{Message: fmt.Sprintf("the solver ended without an answer (%s): see %s", reason, filepath.Join(string(dir), rundir.LogFile))}
	}
}

// isFirstFalseStart reports whether a launcher ended before its solver had logged anything, on a point's first
// failure. Open MPI 4's mpirun can do so if another on the machine ends as it starts, and removes their common folder.
func isFirstFalseStart(record *job.Record, launch job.Launch) bool {
	isFirst := record.Failures == 1 // IsToGoOn has counted this one
	return isFirst && record.GetAllocation().GetRanks() > 1 && launch.Attempt == 0 && !launch.Ending.IsExplained()
}

// prepare gives a point's directory its deck. A run there that is not the point's is set aside here, since
// the solver would not keep an edited deck with it.
func (r *Runner) prepare(ctx context.Context, task scan.Task, dir rundir.Dir) error {
	// Hours may have passed since it was last looked at. The solver does not examine a locked directory.
	standing, err := r.examiner.Examine(ctx, dir, task.Deck())
	if err != nil {
		return err
	}
	release, err := dir.Hold()
	if err != nil {
		return err
	}
	defer release()
	if err := r.mark(dir, standing.Summary); err != nil {
		return err
	}
	if standing.Departure == "" {
		return writeDeck(string(dir), task.Deck())
	}
	folder, err := dir.SetAside(rundir.EarlierPrefix)
	if err != nil {
		return err
	}
	r.SetAside(task.Point.GetLabel(), standing.Departure, folder)
	return writeDeck(string(dir), task.Deck())
}

func (r *Runner) readAnswer(ctx context.Context, task scan.Task, dir rundir.Dir, launch job.Launch) *v1.RunSummary {
	standing, err := r.examiner.Examine(ctx, dir, task.Deck())
	switch {
	case err != nil:
		return &v1.RunSummary{Message: err.Error()}
	case standing.Departure != "":
		return &v1.RunSummary{Message: "its directory was changed while it ran, and " + standing.Departure}
	case standing.Summary == nil:
		return &v1.RunSummary{Message: "its output has been removed, or another solver has started there"}
	case !job.IsAnswer(standing.Summary.GetOutcome()):
		// It had been stopped beyond the end that it now has, and so took no step.
		standing.Summary.Outcome, standing.Summary.Message = launch.Outcome, launch.Message
	}
	return standing.Summary
}

func conclude(point *v1.ScanPoint, summary *v1.RunSummary) {
	point.Outcome, point.Message = summary.GetOutcome(), summary.GetMessage()
	switch {
	case job.IsAnswer(summary.GetOutcome()):
		scan.Answer(point, summary)
	case summary.GetOutcome() == v1.Outcome_OUTCOME_STOPPED:
		point.State = scan.Stopped
	default:
		point.State, point.Answer = scan.Failed, nil
	}
}
