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
	validation, allocation, err := q.planDeck(ctx, deck, resources)
	answer := &v1.ValidateDeckResponse{Validation: validation, Allocation: allocation}
	if refusal, ok := errors.AsType[executor.Refusal](err); ok {
		answer.Refusal = refusal.Error()
	} else if err != nil && !errors.As(err, new(*executor.InvalidDeckError)) {
		return nil, err
	}
	return answer, nil
}

func (q *Queue) planDeck(ctx context.Context, deck *v1.Deck, resources *v1.Resources) (validation *v1.Validation, allocation *v1.Allocation, err error) {
	err = rundir.InScratch(deck, func(dir rundir.Dir) error {
		validation, allocation, err = q.plan(ctx, q.Solver, dir, resources)
		return err
	})
	return validation, allocation, err
}

// plan is executor.Plan, in its turn.
func (q *Queue) plan(ctx context.Context, checker executor.Checker, dir rundir.Dir, resources *v1.Resources) (validation *v1.Validation, allocation *v1.Allocation, err error) {
	err = q.inTurn(ctx, func(ctx context.Context) error {
		validation, allocation, err = executor.Plan(ctx, checker, q.Executor, dir, resources)
		return err
	})
	return validation, allocation, err
}

// inTurn bounds the solvers that are reading decks, and the time that each has.
func (q *Queue) inTurn(ctx context.Context, ask func(context.Context) error) error {
	if err := q.checks.Acquire(ctx, 1); err != nil {
		return err
	}
	defer q.checks.Release(1)
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	return ask(ctx)
}
