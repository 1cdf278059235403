package scanrun

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/job"
	"larmor/services/internal/rundir"
	"larmor/services/internal/scan"
	"larmor/services/internal/solver"
)

// solve runs a point. If its solver leaves no summary that tells how it ended, this makes one up with
// only an outcome and a message.
func (r *Runner) solve(ctx context.Context, task scan.Task, gpus []string) *v1.RunSummary {
	dir := scan.PointDir(r.Path, task.Point.GetLabel())
	err := r.launch(ctx, task, dir, gpus)
	summary, readErr := solver.ReadSummary(dir)
	switch {
	// A solver that failed early has left the summary of an earlier, shorter run.
	case readErr == nil && (scan.IsFinal(summary, task.Deck()) || !job.IsAnswer(summary.GetOutcome())):
		return summary
	case ctx.Err() != nil:
		return &v1.RunSummary{Outcome: v1.Outcome_OUTCOME_STOPPED}
	case err == nil:
		return &v1.RunSummary{Message: fmt.Sprintf("the solver left no current %s", solver.SummaryFile)}
	default:
		return &v1.RunSummary{Message: fmt.Sprintf("the solver ended without an answer (%v): see %s", err, filepath.Join(string(dir), rundir.LogFile))}
	}
}

func conclude(point *v1.ScanPoint, summary *v1.RunSummary) {
	point.State, point.Outcome, point.Message = scan.Failed, summary.GetOutcome(), summary.GetMessage()
	if job.IsAnswer(summary.GetOutcome()) {
		scan.Answer(point, summary)
	} else if summary.GetOutcome() == v1.Outcome_OUTCOME_STOPPED {
		point.State = scan.Stopped
	}
}

func (r *Runner) launch(ctx context.Context, task scan.Task, dir rundir.Dir, gpus []string) error {
	if err := writeDeck(dir, task.Deck()); err != nil {
		return err
	}
	log, err := dir.Append(rundir.LogFile)
	if err != nil {
		return err
	}
	defer log.Close()
	allocation := task.Allocation
	process := r.Solver.Command(solver.Launch{
		Ranks:          allocation.GetRanks(),
		ThreadsPerRank: allocation.GetThreadsPerRank(),
		Args:           []string{string(dir), "--backend", solver.BackendName(allocation.GetBackend()), solver.Until(task.Problem.GetMaxTime())},
	})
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

// writeDeck leaves no torn deck beside a point's results, which would look like a changed one.
func writeDeck(dir rundir.Dir, deck *v1.Deck) error {
	if err := os.MkdirAll(string(dir), 0o777); err != nil {
		return err
	}
	if profiles := deck.GetInputGacode(); profiles != "" {
		if err := scan.Replace(filepath.Join(string(dir), rundir.ProfilesFile), profiles); err != nil {
			return err
		}
	}
	return scan.Replace(filepath.Join(string(dir), rundir.DeckFile), deck.GetInputCgyro())
}
