package scanrun

import (
	"context"
	"maps"
	"slices"
	"time"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/job"
	"larmor/services/internal/scan"
	"larmor/services/internal/scheduler"
)

// period is how often progress is told. It also spares the disk when points end in quick succession.
const period = time.Second

// line is a scan's tasks, as the jobs that the scheduler knows. One goroutine has it, and the scan too.
type line struct {
	*Runner
	tasks    map[string]scan.Task
	waiting  []*scheduler.Waiter
	launched map[string]*job.Record
	// news is what the points under way want done by that goroutine.
	news    chan func()
	isSaved bool
}

// runAll starts the tasks in order, as there is room for them.
func (r *Runner) runAll(ctx context.Context, tasks []scan.Task) {
	l := &line{Runner: r, tasks: map[string]scan.Task{}, launched: map[string]*job.Record{}, news: make(chan func())}
	for _, task := range tasks {
		l.join(task)
	}
	for ticks := time.Tick(period); ; {
		if ctx.Err() == nil {
			l.launchWhatFits(ctx)
		}
		if len(l.launched) == 0 {
			break
		}
		select {
		case act := <-l.news:
			act()
		case <-ticks:
			r.Advanced()
			l.isSaved = l.isSaved || r.save() == nil // only the last one's error counts
		}
	}
	for _, waiter := range l.waiting {
		l.tasks[waiter.ID].Point.State = scan.Stopped
	}
}

// join puts a task at the end of the line.
func (l *line) join(task scan.Task) {
	id := job.NewID()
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
			go l.follow(ctx, l.tasks[waiter.ID], record)
		}
		l.waiting = slices.DeleteFunc(l.waiting, func(waiter *scheduler.Waiter) bool { return l.launched[waiter.ID] != nil })
	}
}

// follow has a goroutine of its own.
func (l *line) follow(ctx context.Context, task scan.Task, record *job.Record) {
	summary := l.solve(ctx, task, record, func(fraction float64) {
		l.news <- func() { task.Point.Fraction = max(task.Point.GetFraction(), fraction) }
	})
	l.news <- func() {
		delete(l.launched, record.GetId())
		if summary == nil {
			l.join(task)
			return
		}
		conclude(task.Point, summary)
		scan.Tally(l.Scan)
		l.Ended(task.Point)
		l.isSaved = false
	}
}
