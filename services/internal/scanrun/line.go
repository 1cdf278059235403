package scanrun

import (
	"context"
	"maps"
	"slices"
	"time"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/job"
	"larmor/services/internal/rundir"
	"larmor/services/internal/scan"
	"larmor/services/internal/scheduler"
)

// period is how often progress is told. It also spares the disk when points end in quick succession.
const period = time.Second

// restPerSave keeps the rewriting of a large scan's table to a twentieth of the time.
const restPerSave = 20

// line is a scan's tasks, as the jobs that the scheduler knows. One goroutine has it, and the scan too.
type line struct {
	*Runner
	tasks    map[string]scan.Task
	waiting  []*scheduler.Waiter
	launched map[string]*job.Record
	// unchecked join the line when it is empty.
	unchecked []*v1.ScanPoint
	// news is what the points under way want done by that goroutine.
	news     chan func()
	isSaved  bool
	nextSave time.Time
}

// runAll starts the tasks in order, as there is room for them.
func (r *Runner) runAll(ctx context.Context, tasks []scan.Task, unchecked []*v1.ScanPoint) (err error) {
	l := &line{Runner: r, unchecked: unchecked, tasks: map[string]scan.Task{}, launched: map[string]*job.Record{}, news: make(chan func())}
	for _, task := range tasks {
		l.join(task)
	}
	for ticks := time.Tick(period); ; {
		if ctx.Err() == nil {
			l.launchWhatFits(ctx)
		}
		if len(l.waiting) == 0 && len(l.unchecked) > 0 && ctx.Err() == nil && err == nil {
			err = l.checkMore(ctx)
			continue
		}
		if len(l.launched) == 0 {
			break
		}
		select {
		case act := <-l.news:
			act()
		case <-ticks:
			r.Advanced()
			l.saveIfDue()
		}
	}
	for _, waiter := range l.waiting {
		l.tasks[waiter.ID].Point.State = scan.Stopped
	}
	for _, point := range l.unchecked {
		point.State = scan.Stopped
	}
	return err
}

// checkMore puts the next batch of points in the line, and tells of those that cannot run.
func (l *line) checkMore(ctx context.Context) error {
	batch, rest := nextBatch(l.unchecked)
	tasks, err := scan.PlanMore(ctx, l.Scan, l.Deck, batch, l.plan)
	if ctx.Err() != nil && err != nil {
		return nil //nolint:nilerr // a stop is no error
	} else if err != nil {
		return err
	}
	l.unchecked = rest
	for _, task := range tasks {
		l.join(task)
	}
	for _, point := range batch {
		if point.GetState() == scan.Failed {
			l.tellOfEnd(point, scan.Waiting)
		}
	}
	return nil
}

func (l *line) saveIfDue() {
	if began := time.Now(); !l.isSaved && began.After(l.nextSave) {
		l.isSaved = l.save() == nil // only the last one's error counts
		l.nextSave = time.Now().Add(restPerSave * time.Since(began))
	}
}

func (l *line) tellOfEnd(point *v1.ScanPoint, before v1.PointState) {
	scan.Recount(l.Scan, before, point.GetState())
	l.Ended(point)
	l.isSaved = false
}

// join puts a task at the end of the line.
func (l *line) join(task scan.Task) {
	id := job.NewID()
	scan.Recount(l.Scan, task.Point.GetState(), scan.Waiting)
	task.Point.State, l.tasks[id] = scan.Waiting, task
	l.waiting = append(l.waiting, scheduler.WaiterOf(l.jobOf(id)))
}

func (l *line) jobOf(id string) *job.Record {
	task := l.tasks[id]
	return &job.Record{Job: &v1.Job{
		Id: id, Scan: l.Path, Allocation: task.Allocation,
		Until: task.Problem.GetMaxTime(), Grid: task.Problem.GetGrid(), Nonlinear: task.Problem.GetNonlinear(),
	}}
}

// launchWhatFits finds no task too large, since this executor has sized them all.
func (l *line) launchWhatFits(ctx context.Context) {
	for _, admission := range scheduler.Admit(l.executor, l.waiting, slices.Collect(maps.Values(l.launched))).Admitted {
		for _, waiter := range admission.Waiters {
			record := l.jobOf(waiter.ID)
			record.Launch, l.launched[waiter.ID] = admission.LaunchOf(record), record
			l.tasks[waiter.ID].Point.State = scan.Running
			scan.Recount(l.Scan, scan.Waiting, scan.Running)
			go l.follow(ctx, l.tasks[waiter.ID], record, l.originOf(l.tasks[waiter.ID].Point))
		}
		l.waiting = slices.DeleteFunc(l.waiting, func(waiter *scheduler.Waiter) bool { return l.launched[waiter.ID] != nil })
	}
}

// follow has a goroutine of its own.
func (l *line) follow(ctx context.Context, task scan.Task, record *job.Record, origin rundir.Dir) {
	summary := l.solve(ctx, &task, record, origin, func(fraction float64) {
		l.news <- func() { task.Point.Fraction = max(task.Point.GetFraction(), fraction) }
	})
	l.news <- func() {
		delete(l.launched, record.GetId())
		delete(l.tasks, record.GetId())
		if summary == nil {
			l.join(task)
			return
		}
		conclude(task.Point, summary)
		l.putAway(task.Point)
		l.tellOfEnd(task.Point, scan.Running)
	}
}
