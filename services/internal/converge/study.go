// Package converge finds how far a deck's answer moves with each of its grids, and the cheapest grids that
// meet a tolerance. docs/convergence.md describes the method.
package converge

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
)

// Study is of one deck.
type Study struct {
	Grids
	Tolerance float64
	// Refinements is the highest rung that any grid may reach.
	Refinements int
	// MustStep keeps a deck's time steps even where a search for modes could take their place.
	MustStep bool
	// Solve runs some versions of the deck side by side. The first is always the deck's own.
	Solve func([]Settings) ([]Answer, error)

	answers map[string]Answer
	ladders []*ladder
}

// The limits of a study's settings.
const (
	leastTolerance  = 1e-4
	MostRefinements = 10
)

// CheckTolerance is for one that a user has given.
func CheckTolerance(tolerance float64) error {
	if tolerance >= leastTolerance && tolerance < 1 {
		return nil
	}
	return fmt.Errorf("the tolerance is %g%%, and must be from %g%% to below 100%%", 100*tolerance, 100*leastTolerance)
}

// New returns a study that has all but Solve. A setting of 0 takes its default.
func New(grids Grids, tolerance float64, refinements int) (*Study, error) {
	switch {
	case grids.Deck["ZF_TEST_MODE"] != 0:
		return nil, errors.New("a zonal-flow test has no eigenvalue or flux to compare: scan its grids instead")
	case grids.IsNonlinear:
		return &Study{Grids: grids, Tolerance: cmp.Or(tolerance, 0.2), Refinements: cmp.Or(refinements, 2)}, nil
	default:
		return &Study{Grids: grids, Tolerance: cmp.Or(tolerance, 0.05), Refinements: cmp.Or(refinements, 5)}, nil
	}
}

// ladder is the runs that differ from its centre in one grid.
type ladder struct {
	key       string
	centre    Rungs
	low, high int
}

func (l *ladder) at(rung int) Rungs { return l.centre.with(l.key, rung) }

// Run returns an error only if Solve does.
func (s *Study) Run() (*Result, error) {
	s.answers = map[string]Answer{}
	for _, key := range s.Keys() {
		if key != "E_MAX" {
			s.ladders = append(s.ladders, &ladder{key: key})
		}
	}
	// A deck that cannot run is found out before its many versions are tried.
	if !s.IsNonlinear {
		if err := s.solve(); err != nil {
			return nil, err
		}
	}
	if err := s.climb(); err != nil {
		return nil, err
	}
	// E_MAX moves the energies, so it can be judged only once there are enough of them.
	if energy := s.ladders[slices.Index(s.Keys(), "N_ENERGY")]; !s.IsNonlinear && len(s.accepted(energy)) > 0 {
		s.ladders = append(s.ladders, &ladder{key: "E_MAX", centre: energy.at(energy.high - 1)})
		if err := s.climb(); err != nil {
			return nil, err
		}
	}
	result := s.describe()
	if slices.ContainsFunc(s.ladders, func(l *ladder) bool { return len(s.accepted(l)) == 0 }) {
		return result, nil
	}
	return result, s.verify(result, s.cheapest())
}

// climb runs rounds until no ladder needs another rung at either end.
func (s *Study) climb() error {
	for {
		// All are judged before any grows, since its new rungs have no answers yet.
		worst, total := s.worstOf(s.finest())
		var grown []ladder
		for _, l := range s.ladders {
			grown = append(grown, s.grow(*l, l.key == worst && total > s.Tolerance))
		}
		var wanted []Settings
		isDone := true
		for i, l := range s.ladders {
			isDone = isDone && l.low == grown[i].low && l.high == grown[i].high
			*l = grown[i]
			for rung := l.low; rung <= l.high; rung++ {
				wanted = append(wanted, s.forStudy(l.at(rung)))
			}
		}
		if isDone {
			return nil
		}
		if err := s.solve(wanted...); err != nil {
			return err
		}
	}
}

// witnesses is how many finer rungs must agree with one. Two, which make the grid twice as fine, guard
// against agreement by chance. Turbulence is too dear for that, and the error of E_MAX falls exponentially.
func (s *Study) witnesses(l *ladder) int {
	if s.IsNonlinear || l.key == "E_MAX" {
		return 1
	}
	return min(2, s.Refinements)
}

func (s *Study) grow(l ladder, isWorst bool) ladder {
	if l.high == 0 {
		if s.answers[s.forStudy(nil).String()].Failure == "" {
			l.high = s.witnesses(&l)
		}
		return l
	}
	top := s.moveOf(&l, l.high-s.witnesses(&l)).verdict(s.Tolerance)
	if (top == Beyond || (top == Within && isWorst)) && l.high < s.Refinements && s.failureOf(&l) == "" {
		l.high++
	}
	deepest := -4
	if s.IsNonlinear {
		deepest = -1
	}
	if l.low > deepest && slices.Contains(s.accepted(&l), l.low) && s.value(l.key, l.low-1) != 0 {
		l.low--
	}
	return l
}

// failureOf returns why one of the ladder's finer runs has no answer, if so.
func (s *Study) failureOf(l *ladder) (why string) {
	for rung := 0; rung <= l.high; rung++ {
		why = cmp.Or(why, s.answer(l.at(rung)).Failure)
	}
	return why
}

// moveOf returns the worst of the moves from a rung to each that is finer.
func (s *Study) moveOf(l *ladder, rung int) (worst Move) {
	for finer := rung + 1; finer <= l.high; finer++ {
		move := s.answer(l.at(rung)).moveTo(s.answer(l.at(finer)))
		if cmp.Or(cmp.Compare(move.verdict(s.Tolerance), worst.verdict(s.Tolerance)), cmp.Compare(move.Size, worst.Size), cmp.Compare(move.Error, worst.Error)) > 0 {
			worst = move
		}
	}
	return worst
}

// accepted returns the rungs that are fine enough, the finest first. No grid is made so coarse that its run warns.
func (s *Study) accepted(l *ladder) (rungs []int) {
	for rung := l.high - s.witnesses(l); rung >= l.low; rung-- {
		if s.moveOf(l, rung).verdict(s.Tolerance) != Within || (rung < 0 && slices.Contains(s.answer(l.at(rung)).Warned, l.key)) {
			break
		}
		rungs = append(rungs, rung)
	}
	return rungs
}

func (s *Study) finest() Rungs {
	rungs := Rungs{}
	for _, l := range s.ladders {
		if accepted := s.accepted(l); l.high > 0 && len(accepted) > 0 {
			rungs[l.key] = accepted[0]
		}
	}
	return rungs
}

// worstOf returns the grid that has the largest error on these rungs, and the errors' sum in quadrature.
func (s *Study) worstOf(rungs Rungs) (key string, total float64) {
	largest := 0.0
	for _, l := range s.ladders {
		if rung, isChosen := rungs[l.key]; isChosen {
			size := s.moveOf(l, rung).certain()
			if total = math.Hypot(total, size); size > largest {
				key, largest = l.key, size
			}
		}
	}
	return key, total
}

// cheapest returns the smallest choice of accepted rungs whose errors together are within the tolerance.
func (s *Study) cheapest() Rungs {
	best := s.finest()
	least := s.Size(s.Settings(best))
	var choose func(chosen Rungs, rest []*ladder, total float64)
	choose = func(chosen Rungs, rest []*ladder, total float64) {
		switch {
		case total > s.Tolerance:
		case len(rest) > 0:
			for _, rung := range slices.Backward(s.accepted(rest[0])) {
				choose(chosen.with(rest[0].key, rung), rest[1:], math.Hypot(total, s.moveOf(rest[0], rung).certain()))
			}
		case s.Size(s.Settings(chosen)) < least:
			best, least = chosen, s.Size(s.Settings(chosen))
		}
	}
	choose(nil, s.ladders, 0)
	return best
}

// forStudy returns the settings of a run. A search for modes takes the place of time steps wherever it can.
func (s *Study) forStudy(rungs Rungs) Settings {
	settings := s.forDeck(rungs)
	if _, isReplaced := settings["EIGEN_MODES"]; isReplaced {
		settings["EIGEN_MODES"] = 1
		if s.hasFixedSteps() {
			settings["DELTA_T"], settings["PRINT_STEP"] = s.Deck["DELTA_T"], s.Deck["PRINT_STEP"]
		}
	}
	return settings
}

// forDeck returns those of the deck that would be written, which has the same keys.
func (s *Study) forDeck(rungs Rungs) Settings {
	settings := s.Settings(rungs)
	if !s.MustStep && s.Deck["EIGEN_MODES"] == 0 && s.Deck["N_TOROIDAL"] == 1 && s.Deck["NONLINEAR_FLAG"] == 0 {
		settings["EIGEN_MODES"] = 0
	}
	return settings
}

func (s *Study) answer(rungs Rungs) Answer { return s.answers[s.forStudy(rungs).String()] }

// solve passes over what has been run.
func (s *Study) solve(wanted ...Settings) error {
	round := []Settings{s.forStudy(nil)}
	for _, settings := range wanted {
		_, isKnown := s.answers[settings.String()]
		if !isKnown && !slices.ContainsFunc(round, func(other Settings) bool { return maps.Equal(other, settings) }) {
			round = append(round, settings)
		}
	}
	if len(round) == 1 && len(s.answers) > 0 {
		return nil
	}
	answers, err := s.Solve(round)
	for i, answer := range answers {
		s.answers[round[i].String()] = answer
	}
	return err
}
