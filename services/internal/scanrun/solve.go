package scanrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/events"
	"larmor/services/internal/job"
	"larmor/services/internal/rundir"
	"larmor/services/internal/scan"
	"larmor/services/internal/solver"
)

// solve runs a point. Unless that gives an answer, the summary has only an outcome and a message.
func (r *Runner) solve(ctx context.Context, task scan.Task, gpus []string) *v1.RunSummary {
	dir := scan.PointDir(r.Path, task.Point.GetLabel())
	err := r.prepare(ctx, task, dir)
	var finished *v1.Finished
	if err == nil {
		offset, _ := events.End(dir)
		err = r.launch(ctx, task, dir, gpus)
		_, _ = events.Scan(dir, offset, func(event *v1.Event) { finished = cmp.Or(event.GetFinished(), finished) })
	}
	switch {
	// A solver that found the directory locked must not take its holder's success for its own.
	case job.IsAnswer(finished.GetOutcome()) && err == nil:
		return r.readAnswer(context.WithoutCancel(ctx), task, dir, finished)
	case finished != nil && !job.IsAnswer(finished.GetOutcome()):
		return &v1.RunSummary{Outcome: finished.GetOutcome(), Message: finished.GetMessage()}
	case ctx.Err() != nil:
		return &v1.RunSummary{Outcome: v1.Outcome_OUTCOME_STOPPED}
	case errors.Is(err, rundir.ErrInUse):
		return &v1.RunSummary{Outcome: v1.Outcome_OUTCOME_NO_RESOURCES, Message: err.Error()}
	case err == nil:
		return &v1.RunSummary{Message: "the solver did not say how it ended"}
	default:
		return &v1.RunSummary{Message: fmt.Sprintf("the solver ended without an answer (%v): see %s", err, filepath.Join(string(dir), rundir.LogFile))}
	}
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

func (r *Runner) readAnswer(ctx context.Context, task scan.Task, dir rundir.Dir, finished *v1.Finished) *v1.RunSummary {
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
		standing.Summary.Outcome, standing.Summary.Message = finished.GetOutcome(), finished.GetMessage()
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

func (r *Runner) launch(ctx context.Context, task scan.Task, dir rundir.Dir, gpus []string) error {
	log, err := dir.Append(rundir.LogFile)
	if err != nil {
		return err
	}
	defer log.Close()
	allocation := task.Allocation
	args := []string{string(dir), "--backend", solver.BackendName(allocation.GetBackend()), solver.Until(task.Problem.GetMaxTime())}
	process := r.Solver.Command(solver.Launch{Ranks: allocation.GetRanks(), ThreadsPerRank: allocation.GetThreadsPerRank(), Args: args})
	process.Env = append(process.Env, "CUDA_VISIBLE_DEVICES="+strings.Join(gpus, ","))
	process.Stdout, process.Stderr, process.ExtraFiles = log, log, []*os.File{r.lock}
	// In a group of its own, mpirun does not get the terminal's Ctrl-C, on which it would kill the ranks.
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	ended, err := solver.StartChild(process)
	if err != nil {
		return err
	}
	stop, kill := ctx.Done(), r.Kill
	var again <-chan time.Time
	for {
		select {
		case err := <-ended:
			return err
		case <-kill:
			solver.Kill(process.Process.Pid)
			return <-ended
		case <-stop:
		case <-again:
		}
		if stop, again = nil, nil; !r.Solver.RequestStop(process.Process.Pid) {
			again = time.After(50 * time.Millisecond)
		}
	}
}
