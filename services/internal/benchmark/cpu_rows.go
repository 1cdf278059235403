package benchmark

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	v1 "larmor/services/gen/larmor/v1"
)

// layoutsOn returns the sensible ways to use all the cores: ranks of one thread, of two, and of all, which
// divide the velocities, or else the toroidal modes as far as those go evenly.
func layoutsOn(cores, toroidalModes uint32) (layouts []Layout) {
	for _, threads := range []uint32{1, 2, cores} {
		if cores%threads != 0 {
			continue
		}
		ranks := cores / threads
		most := ranks
		for ranks%most != 0 || toroidalModes%most != 0 {
			most--
		}
		for _, toroidal := range []uint32{1, most} {
			if layout := (Layout{v1.Backend_BACKEND_CPU, ranks, threads, toroidal}); !slices.Contains(layouts, layout) {
				layouts = append(layouts, layout)
			}
		}
	}
	return layouts
}

// code runs a deck as it stands.
type code func(context.Context, deck, Layout) (*Run, error)

func (s *Suite) larmor(ctx context.Context, d deck, layout Layout) (*Run, error) {
	t, err := s.prepare(ctx, d, layout)
	if err != nil {
		return nil, err
	}
	run, _, err := s.run(ctx, t)
	return run, err
}

// contest finds a code's best layout for a deck.
type contest struct {
	deck    deck
	repeats int
	cost    func(*Run) float64
	result  *Result
}

// best adds each layout's cheapest run to the result. A layout may be refused, but not all of them.
func (c contest) best(ctx context.Context, name string, run code, layouts []Layout) (*Run, error) {
	cheapest := func(runs []*Run) *Run {
		return slices.MinFunc(runs, func(a, b *Run) int { return cmp.Compare(c.cost(a), c.cost(b)) })
	}
	var finalists []*Run
	var refusal error
	for _, layout := range layouts {
		var runs []*Run
		for refusal = nil; refusal == nil && len(runs) < c.repeats; {
			var one *Run
			one, refusal = run(ctx, c.deck, layout)
			runs = append(runs, one)
		}
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case refusal != nil:
			c.result.Runs = append(c.result.Runs, &Run{Label: name + ", " + layout.String(), Failure: refusal.Error()})
		default:
			finalists = append(finalists, cheapest(runs))
			c.result.Runs = append(c.result.Runs, cheapest(runs))
		}
	}
	if len(finalists) == 0 {
		return nil, fmt.Errorf("%s ran in no layout: %w", name, refusal)
	}
	return cheapest(finalists), nil
}

// beside runs both codes, and checks that they solved the same problem.
func (s *Suite) beside(ctx context.Context, c contest) error {
	layouts := layoutsOn(uint32(s.Cores), uint32(max(c.deck.number("N_TOROIDAL"), 1)))
	ours, err := c.best(ctx, "Larmor", s.larmor, layouts)
	if err != nil {
		return err
	}
	add := func(key, name string, run *Run) {
		c.result.add(key+"Step", name+"'s time per step", 1e3*run.StepSeconds, "ms")
		c.result.add(key+"Wall", name+" from start to finish", run.WallSeconds, "s")
		c.result.add(key+"Memory", name+"'s memory, in all processes", run.HostBytes/gibibyte, "GiB")
	}
	add("larmor", "Larmor", ours)
	if s.CGYRO == nil {
		return skip("CGYRO's side needs --cgyro")
	}
	cgyro := func(ctx context.Context, d deck, layout Layout) (*Run, error) {
		return s.CGYRO.run(ctx, d, layout, s.Launcher)
	}
	theirs, err := c.best(ctx, "CGYRO", cgyro, layouts)
	if err != nil {
		return err
	}
	add("cgyro", "CGYRO", theirs)
	c.result.add("stepSpeedup", "Larmor is faster per step", theirs.StepSeconds/ours.StepSeconds, "times")
	c.result.add("wallSpeedup", "and from start to finish", theirs.WallSeconds/ours.WallSeconds, "times")
	c.result.add("memoryShare", "its share of CGYRO's memory", 100*ours.HostBytes/theirs.HostBytes, "%")
	last := min(len(ours.Checksums), len(theirs.Checksums)) - 1
	if last < 0 {
		return errors.New("there is no checksum to compare")
	}
	c.result.compare("checksumDifference", "CGYRO's checksum", ours.Checksums[last], theirs.Checksums[last], doubleTolerance)
	return nil
}

func perStep(run *Run) float64 { return run.StepSeconds }

// twoPrintSteps gives a run one in which to warm up, and one to time.
func twoPrintSteps(d deck) deck {
	return d.with(fmt.Sprint("MAX_TIME=", 2*d.number("PRINT_STEP")*d.number("DELTA_T")))
}

func stepsBesideCGYRO(ctx context.Context, s *Suite, d deck, result *Result) error {
	return s.beside(ctx, contest{twoPrintSteps(d), s.Repeats, perStep, result})
}

func wholeBesideCGYRO(ctx context.Context, s *Suite, d deck, result *Result) error {
	// One stall of the disk is much of so short a run.
	const repeats = 3
	return s.beside(ctx, contest{d, repeats * s.Repeats, func(run *Run) float64 { return run.WallSeconds }, result})
}

// twoRanks compares runs that are next to each other in time, since a shared core's speed drifts.
func twoRanks(ctx context.Context, s *Suite, d deck, result *Result) error {
	const pairs = 3
	if s.Cores < 2 {
		return skip("it needs two cores")
	}
	speedup := func(pair [2]*Run) float64 { return pair[0].StepSeconds / pair[1].StepSeconds }
	timed := make([][2]*Run, pairs*s.Repeats)
	for pair := range timed {
		for _, which := range inTurn(pair) {
			run, err := s.larmor(ctx, d.with("RESTART_STEP=0"), Layout{Backend: v1.Backend_BACKEND_CPU, Ranks: uint32(which + 1), Threads: 1})
			if err != nil {
				return err
			}
			timed[pair][which] = run
		}
	}
	slices.SortFunc(timed, func(a, b [2]*Run) int { return cmp.Compare(speedup(a), speedup(b)) })
	median := timed[(len(timed)-1)/2]
	result.Runs = median[:]
	result.add("speedup", fmt.Sprintf("two ranks are faster than one, in the median of %d pairs", len(timed)), speedup(median), "times")
	result.add("leastSpeedup", "at least", speedup(timed[0]), "times")
	result.add("mostSpeedup", "at most", speedup(timed[len(timed)-1]), "times")
	return nil
}
