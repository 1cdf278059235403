package executor

import (
	"context"
	"errors"
	"strings"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/rundir"
	"larmor/services/internal/solver"
)

// InvalidDeckError carries the solver's findings on a deck that cannot run.
type InvalidDeckError struct{ Validation *v1.Validation }

func (e *InvalidDeckError) Error() string {
	var lines []string
	for _, finding := range e.Validation.GetFindings() {
		if finding.GetSeverity() == v1.Severity_SEVERITY_ERROR {
			lines = append(lines, solver.Describe(finding))
		}
	}
	return strings.Join(lines, "\n")
}

// Checker is a solver.Program, or a solver.Checker.
type Checker interface {
	Check(ctx context.Context, dir rundir.Dir, target solver.Target) (*v1.Validation, error)
}

// CheckerFrom checks a deck as one that starts from the state in Origin, unless that is empty.
type CheckerFrom struct {
	Checker
	Origin rundir.Dir
}

// Check implements Checker.
func (c CheckerFrom) Check(ctx context.Context, dir rundir.Dir, target solver.Target) (*v1.Validation, error) {
	if c.Origin != "" {
		target.RunArgs = []string{solver.From(string(c.Origin))}
	}
	return c.Checker.Check(ctx, dir, target)
}

// Plan validates the deck in dir and has the allocator size it. With an InvalidDeckError or a Refusal,
// it still returns the validation.
func Plan(ctx context.Context, program Checker, allocator Allocator, dir rundir.Dir, resources *v1.Resources) (*v1.Validation, *v1.Allocation, error) {
	var validation *v1.Validation
	planner := func(target solver.Target) (*v1.Problem, *v1.Plan, error) {
		var err error
		if validation, err = program.Check(ctx, dir, target); err == nil && !validation.GetValid() {
			err = &InvalidDeckError{validation}
		}
		return validation.GetProblem(), validation.GetPlan(), err
	}
	allocation, plan, err := allocator.Allocate(ctx, resources, planner)
	if validation == nil && errors.As(err, new(Refusal)) {
		// The request was refused unseen, and what is wrong with the deck comes first.
		if _, _, err := planner(solver.Target{Backend: v1.Backend_BACKEND_CPU}); err != nil {
			return validation, nil, err
		}
	}
	if plan != nil && validation != nil {
		validation.Plan = plan
	}
	return validation, allocation, err
}
