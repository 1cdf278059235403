package queue

import (
	"context"
	"errors"
	"time"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/executor"
	"larmor/services/internal/rundir"
)

// checkTimeout is far beyond what any deck within the solver's limits takes.
const checkTimeout = time.Minute

// Validate says what would become of a deck that is submitted with these resources.
func (q *Queue) Validate(ctx context.Context, deck *v1.Deck, resources *v1.Resources) (*v1.ValidateDeckResponse, error) {
	dir, err := rundir.Scratch(deck)
	if err != nil {
		return nil, err
	}
	defer dir.Remove() //nolint:errcheck // it is among the temporary files
	validation, allocation, err := q.plan(ctx, q.Solver, dir, resources)
	answer := &v1.ValidateDeckResponse{Validation: validation, Allocation: allocation}
	if refusal, ok := errors.AsType[executor.Refusal](err); ok {
		answer.Refusal = refusal.Error()
	} else if err != nil && !errors.As(err, new(*executor.InvalidDeckError)) {
		return nil, err
	}
	return answer, nil
}

// plan is executor.Plan, in its turn.
func (q *Queue) plan(ctx context.Context, checker executor.Checker, dir rundir.Dir, resources *v1.Resources) (*v1.Validation, *v1.Allocation, error) {
	if err := q.checks.Acquire(ctx, 1); err != nil {
		return nil, nil, err
	}
	defer q.checks.Release(1)
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	return executor.Plan(ctx, checker, q.Executor, dir, resources)
}
