// Package scanrun runs a scan on this machine, with no service. The points' own directories are its
// only record of what has been done, so it can be killed at any moment.
package scanrun

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/events"
	"larmor/services/internal/executor"
	"larmor/services/internal/executor/local"
	"larmor/services/internal/job"
	"larmor/services/internal/rundir"
	"larmor/services/internal/scan"
	"larmor/services/internal/solver"
)

// period is how often progress is read. It also spares the disk when points end in quick succession.
const period = time.Second

// Runner takes one scan to its end.
type Runner struct {
	// Scan is from scan.New, and is kept current.
	Scan *v1.Scan
	Deck *v1.Deck
	// Path is the scan's directory, which need not exist.
	Path    string
	Solver  solver.Program
	Machine executor.Machine
	// Overwrite discards the points that were run with another deck, where otherwise they are an error.
	Overwrite bool
	// Kill ends the solvers at once when it is closed.
	Kill <-chan struct{}

	// Planned is called once the points have been checked, with those that are to run.
	Planned func([]scan.Task)
	// SetAside is called, from any goroutine, for a point that starts again because the run in its directory
	// was not its own. It is told why, and where that run now is.
	SetAside func(label, why, folder string)
	// Ended is called for each of those that was started.
	Ended func(*v1.ScanPoint)
	// Advanced is called as the fractions of the running points are read.
	Advanced func()
	// Save writes the scan in its directory.
	Save func() error

	lock     *os.File
	examiner *scan.Examiner
}

// Run does what is missing. When ctx ends, the points under way write checkpoints and the rest are not
// started. Neither that nor a point's failure is an error: the scan's state tells of them.
func (r *Runner) Run(ctx context.Context) error {
	if err := scan.CheckFolder(r.Path); err != nil {
		return err
	}
	var err error
	if r.lock, err = scan.Lock(ctx, r.Path); err != nil {
		return err
	}
	defer r.lock.Close()
	// Points that are stopping are still to be examined.
	r.examiner = scan.NewExaminer(context.WithoutCancel(ctx), r.Solver)
	stale, err := r.findStale(ctx)
	if err != nil {
		return err
	}
	missing, err := r.takeAnswers(ctx)
	if err != nil {
		return err
	}
	allocator := local.NewAllocator(r.Machine)
	tasks, err := scan.Plan(ctx, r.Scan, r.Deck, missing,
		func(ctx context.Context, dir rundir.Dir, resources *v1.Resources) (*v1.Validation, *v1.Allocation, error) {
			return executor.Plan(ctx, r.Solver, allocator, dir, resources)
		})
	if err != nil {
		discardIfEmpty(r.Path)
		return err
	}
	// The table comes first, so that a kill leaves none that has the answers of another deck.
	if err := r.save(); err != nil {
		return err
	}
	if r.Overwrite {
		for _, label := range stale {
			if err := discardPoint(r.Path, label); err != nil {
				return err
			}
		}
	}
	if err := writeDeck(filepath.Join(r.Path, scan.DeckFolder), r.Deck); err != nil {
		return err
	}
	r.Planned(tasks)
	if len(tasks) == 0 {
		return nil
	}
	r.runAll(ctx, endsFirst(tasks))
	return r.save()
}

// endsFirst takes the tasks from both ends in turn. A range's ends are its most marginal or stiffest
// points, and so the longest, which must not be left to run alone at the last.
func endsFirst(tasks []scan.Task) []scan.Task {
	ordered := make([]scan.Task, len(tasks))
	for i := range ordered {
		if ordered[i] = tasks[i/2]; i%2 == 1 {
			ordered[i] = tasks[len(tasks)-1-i/2]
		}
	}
	return ordered
}

// takeAnswers fills in the points that are done, and returns the others.
func (r *Runner) takeAnswers(ctx context.Context) (missing []*v1.ScanPoint, err error) {
	lastAnswers := map[string]*v1.RunSummary{}
	saved, _ := scan.Load(r.Path)
	for _, point := range saved.GetPoints() {
		if !scan.IsUnvouched(point.GetAnswer()) {
			lastAnswers[point.GetLabel()] = point.GetAnswer()
		}
	}
	examinations, ctx := errgroup.WithContext(ctx)
	examinations.SetLimit(runtime.GOMAXPROCS(0))
	for _, point := range r.Scan.GetPoints() {
		examinations.Go(func() error {
			deck := scan.DeckOf(r.Deck, point.GetLabel())
			standing, err := r.examiner.Examine(ctx, scan.PointDir(r.Path, point.GetLabel()), deck)
			switch summary := standing.Summary; {
			case err != nil || standing.Departure != "":
			case scan.IsFinal(summary, deck):
				scan.Answer(point, summary)
			case job.IsAnswer(summary.GetOutcome()):
				point.Answer = solver.Brief(summary)
			case summary.GetRows() >= lastAnswers[point.GetLabel()].GetRows():
				point.Answer = lastAnswers[point.GetLabel()]
			}
			return err
		})
	}
	if err := examinations.Wait(); err != nil {
		return nil, err
	}
	for _, point := range r.Scan.GetPoints() {
		r.Scan.Nonlinear = r.Scan.GetNonlinear() || point.GetAnswer().GetNonlinear()
		if !scan.HasAnswer(point) {
			missing = append(missing, point)
		}
	}
	return missing, nil
}

func (r *Runner) save() error {
	scan.Tally(r.Scan)
	return r.Save()
}

// runAll starts the tasks in order, as there is room for them.
func (r *Runner) runAll(ctx context.Context, tasks []scan.Task) {
	room := executor.EmptyRoom(executor.Capacity{Jobs: len(tasks), Machine: &r.Machine})
	// Only this goroutine touches the scan and the room, so each run sends it what is to be done.
	endings := make(chan func())
	// running has how much of each point's events has been read.
	running, isSaved := map[*v1.ScanPoint]int64{}, false
	for ticks := time.Tick(period); ; {
		for len(tasks) > 0 && ctx.Err() == nil && room.Fits(tasks[0].Allocation) {
			task, gpus := tasks[0], room.Claim(tasks[0].Allocation)
			task.Point.State, tasks = scan.Running, tasks[1:]
			running[task.Point], _ = events.End(scan.PointDir(r.Path, task.Point.GetLabel()))
			go func() {
				summary := r.solve(ctx, task, gpus)
				endings <- func() {
					room.Release(task.Allocation, gpus)
					delete(running, task.Point)
					conclude(task.Point, summary)
					scan.Tally(r.Scan)
					r.Ended(task.Point)
				}
			}()
		}
		if len(running) == 0 {
			break
		}
		select {
		case end := <-endings:
			end()
			isSaved = false
		case <-ticks:
			r.readProgress(running)
			isSaved = isSaved || r.save() == nil // only the last one's error counts
		}
	}
	for _, task := range tasks {
		task.Point.State = scan.Stopped
	}
}

func (r *Runner) readProgress(running map[*v1.ScanPoint]int64) {
	for point, offset := range running {
		// What cannot be read is for the solver to complain of.
		running[point], _ = events.Scan(scan.PointDir(r.Path, point.GetLabel()), offset, func(event *v1.Event) {
			point.Fraction = max(point.GetFraction(), event.GetSteps().GetProgress())
		})
	}
	r.Advanced()
}
