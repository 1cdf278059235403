package queue

import (
	"context"
	"errors"
	"fmt"
	"io"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/executor"
	"larmor/services/internal/rundir"
	"larmor/services/internal/solver"
)

// Localize is the solver's, in its turn. It returns an InvalidDeckError, or solver.ErrRefused for a deck that is local.
func (q *Queue) Localize(ctx context.Context, deck *v1.Deck) (*v1.Deck, error) {
	local := new(v1.Deck)
	err := rundir.InScratch(deck, func(dir rundir.Dir) error {
		return q.inTurn(ctx, func(ctx context.Context) (err error) {
			if local.InputCgyro, err = q.Solver.Localize(ctx, dir, nil, io.Discard); errors.Is(err, solver.ErrRefused) {
				return q.whyNotLocalized(ctx, dir)
			}
			return err
		})
	})
	return local, err
}

// whyNotLocalized checks a deck only after a refusal, since a plasma that cannot run may be made local to mend it.
func (q *Queue) whyNotLocalized(ctx context.Context, dir rundir.Dir) error {
	switch validation, err := q.Solver.Check(ctx, dir, solver.Target{Backend: v1.Backend_BACKEND_CPU}); {
	case err != nil:
		return err
	case !validation.GetValid():
		return &executor.InvalidDeckError{Validation: validation}
	default:
		// The solver refuses a valid deck for no other reason.
		return fmt.Errorf("%w: this deck is local already: only PROFILE_MODEL=2 reads input.gacode", solver.ErrRefused)
	}
}
