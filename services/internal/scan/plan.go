package scan

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/executor"
	"larmor/services/internal/rundir"
	"larmor/services/internal/solver"
)

const mostWarnings = 20

// Planner is executor.Plan for a solver and a machine.
type Planner func(ctx context.Context, dir rundir.Dir, resources *v1.Resources) (*v1.Validation, *v1.Allocation, error)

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

// verdict is what the solver and the machine say of a point.
type verdict struct {
	Task
	validation *v1.Validation
	refusal    error
}

// Plan checks and sizes some of a scan's points, and fails those that cannot run. It is an error if
// those are all the points that the scan has, or if a key that it varies is unknown or has no effect at any
// point. The scan takes note of the solver's warnings.
func Plan(ctx context.Context, scan *v1.Scan, deck *v1.Deck, points []*v1.ScanPoint, plan Planner) ([]Task, error) {
	// One point shows a mistake that they all have, before thousands are checked.
	first, err := judge(ctx, scan, deck, points[:min(1, len(points))], plan)
	if err != nil || len(first) == 0 {
		return nil, err
	}
	if isWrongAtEveryPoint(scan, first[0].validation) {
		return nil, noPointCanRun(first[0])
	}
	others, err := judge(ctx, scan, deck, points[1:], plan)
	if err != nil {
		return nil, err
	}
	verdicts := slices.Concat(first, others)
	if err := requireEffect(ctx, scan, deck, verdicts, plan); err != nil {
		return nil, err
	}
	tasks := tasksOf(scan, verdicts)
	if tasks == nil && len(points) == len(scan.GetPoints()) {
		return nil, noPointCanRun(first[0])
	}
	return tasks, nil
}

// PlanMore is for further points of a scan that Plan has accepted.
func PlanMore(ctx context.Context, scan *v1.Scan, deck *v1.Deck, points []*v1.ScanPoint, plan Planner) ([]Task, error) {
	verdicts, err := judge(ctx, scan, deck, points, plan)
	if err != nil {
		return nil, err
	}
	return tasksOf(scan, verdicts), nil
}

func isWrongAtEveryPoint(scan *v1.Scan, validation *v1.Validation) bool {
	return slices.ContainsFunc(validation.GetFindings(), func(finding *v1.Finding) bool {
		isVaried := slices.Contains(Keys(scan.GetAxes()), finding.GetKey())
		return finding.GetStandsAlone() && (!isVaried || strings.HasPrefix(finding.GetMessage(), "unknown key"))
	})
}

func noPointCanRun(first verdict) error {
	return fmt.Errorf("no point can run. At %s: %w", first.Point.GetLabel(), first.refusal)
}

func judge(ctx context.Context, scan *v1.Scan, deck *v1.Deck, points []*v1.ScanPoint, plan Planner) ([]verdict, error) {
	verdicts := make([]verdict, len(points))
	checks, checking := errgroup.WithContext(ctx)
	checks.SetLimit(runtime.GOMAXPROCS(0))
	for i, point := range points {
		checks.Go(func() error {
			found := &verdicts[i]
			found.Task = Task{Point: point, varied: deck}
			err := rundir.InScratch(found.Deck(), func(dir rundir.Dir) (err error) {
				found.validation, found.Allocation, err = plan(checking, dir, scan.GetResources())
				return err
			})
			if cannotRun(err) {
				found.refusal, err = err, nil
			}
			return err
		})
	}
	return verdicts, checks.Wait()
}

// tasksOf fails the points that were refused, and returns the others.
func tasksOf(scan *v1.Scan, verdicts []verdict) (tasks []Task) {
	for _, found := range verdicts {
		if point := found.Point; found.refusal != nil {
			point.State, point.Message, point.Outcome = Failed, found.refusal.Error(), v1.Outcome_OUTCOME_BAD_INPUT
			if errors.As(found.refusal, new(executor.Refusal)) {
				point.Outcome = v1.Outcome_OUTCOME_NO_RESOURCES
			}
			continue
		}
		found.Problem = found.validation.GetProblem()
		executor.Share(found.Allocation, scan.GetResources(), found.validation)
		noteWarnings(scan, found.validation)
		scan.Nonlinear = scan.GetNonlinear() || found.Problem.GetNonlinear()
		tasks = append(tasks, found.Task)
	}
	return tasks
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
