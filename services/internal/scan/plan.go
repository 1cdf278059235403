package scan

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/executor"
	"larmor/services/internal/rundir"
	"larmor/services/internal/solver"
)

const mostWarnings = 20

// Planner is executor.Plan for a solver and a machine.
type Planner func(ctx context.Context, dir rundir.Dir, resources *v1.Resources) (*v1.Validation, *v1.Allocation, error)

func (plan Planner) inScratch(ctx context.Context, deck *v1.Deck, resources *v1.Resources) (*v1.Validation, *v1.Allocation, error) {
	dir, err := rundir.Scratch(deck)
	if err != nil {
		return nil, nil, err
	}
	defer dir.Remove() //nolint:errcheck // it is among the temporary files
	return plan(ctx, dir, resources)
}

func cannotRun(err error) bool {
	return errors.As(err, new(*executor.InvalidDeckError)) || errors.As(err, new(executor.Refusal))
}

// Task is a point that can run.
type Task struct {
	Point      *v1.ScanPoint
	Problem    *v1.Problem
	Allocation *v1.Allocation
	varied     *v1.Deck
}

// Deck returns the point's own. It is made anew, so that a scan's are never all in memory.
func (t Task) Deck() *v1.Deck { return DeckOf(t.varied, t.Point.GetLabel()) }

// Plan checks and sizes some of a scan's points, and fails those that cannot run. It is an error if
// those are all the points that the scan has, or if a key that it varies has no effect at any point.
// The scan takes note of the solver's warnings.
func Plan(ctx context.Context, scan *v1.Scan, deck *v1.Deck, points []*v1.ScanPoint, plan Planner) ([]Task, error) {
	tasks, validations, refusals := make([]Task, len(points)), make([]*v1.Validation, len(points)), make([]error, len(points))
	checks, checking := errgroup.WithContext(ctx)
	checks.SetLimit(runtime.GOMAXPROCS(0))
	for i, point := range points {
		checks.Go(func() error {
			tasks[i] = Task{Point: point, varied: deck}
			var err error
			validations[i], tasks[i].Allocation, err = plan.inScratch(checking, tasks[i].Deck(), scan.GetResources())
			if cannotRun(err) {
				refusals[i], err = err, nil
			}
			return err
		})
	}
	if err := checks.Wait(); err != nil {
		return nil, err
	}
	if err := requireEffect(ctx, scan, deck, points, validations, plan); err != nil {
		return nil, err
	}
	var runnable []Task
	for i, task := range tasks {
		if refusal := refusals[i]; refusal != nil {
			task.Point.State, task.Point.Message, task.Point.Outcome = Failed, refusal.Error(), v1.Outcome_OUTCOME_BAD_INPUT
			if errors.As(refusal, new(executor.Refusal)) {
				task.Point.Outcome = v1.Outcome_OUTCOME_NO_RESOURCES
			}
			continue
		}
		task.Problem = validations[i].GetProblem()
		executor.ShareGPU(task.Allocation, scan.GetResources(), validations[i])
		noteWarnings(scan, validations[i])
		scan.Nonlinear = scan.GetNonlinear() || task.Problem.GetNonlinear()
		runnable = append(runnable, task)
	}
	if runnable == nil && len(points) == len(scan.GetPoints()) {
		return nil, fmt.Errorf("no point can run. At %s: %w", points[0].GetLabel(), refusals[0])
	}
	return runnable, nil
}

func noteWarnings(scan *v1.Scan, validation *v1.Validation) {
	for _, finding := range validation.GetFindings() {
		isOnAxis := slices.Contains(Keys(scan.GetAxes()), finding.GetKey())
		text := solver.Describe(finding)
		if (finding.GetSeverity() == v1.Severity_SEVERITY_WARNING || isOnAxis) && len(scan.GetWarnings()) < mostWarnings && !slices.Contains(scan.GetWarnings(), text) {
			scan.Warnings = append(scan.Warnings, text)
		}
	}
}
