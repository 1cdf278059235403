package threshold

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const floor = 0.01

type branch func(x float64) float64

func line(onset, slope float64) branch { return func(x float64) float64 { return slope * (x - onset) } }

func power(onset, scale, exponent float64) branch {
	return func(x float64) float64 { return scale * math.Pow(max(x-onset, 0), exponent) }
}

// searchOf sees the fastest of the branches as the solver does: not at all under a third of its floor, and with
// no certainty from there to the floor.
func searchOf(level, start float64, branches ...branch) *Search {
	fastest := func(x float64) (growth float64) {
		for _, each := range branches {
			growth = max(growth, each(x))
		}
		return growth
	}
	return &Search{Level: level, Start: start, Low: 0.25, High: 10, Tolerance: 1e-3, Solve: func(x float64) (Sample, error) {
		if growth := fastest(x); growth > floor {
			return Sample{HasMode: true, Growth: growth, Slope: (fastest(x+1e-8) - growth) / 1e-8}, nil
		}
		return Sample{IsStable: fastest(x) < floor/3, Floor: floor}, nil
	}}
}

func TestTheCrossingIsWithinItsUncertainty(t *testing.T) {
	for name, each := range map[string]struct {
		search      *Search
		right, most float64
	}{
		"a line":                        {searchOf(0, 2.5, line(1.4, 0.1)), 1.4, 0.002},
		"a square root":                 {searchOf(0, 2.5, power(1.15, 0.08, 0.5)), 1.15, 0.04},
		"from a stable start":           {searchOf(0, 0.5, line(1.4, 0.1)), 1.4, 0.002},
		"growth below":                  {searchOf(0, 1, line(3, -0.1)), 3, 0.004},
		"a level":                       {searchOf(0.08, 6, power(1, 0.08, 0.5)), 2, 0.003},
		"a level, from under it":        {searchOf(0.32, 2, power(1, 0.08, 2)), 3, 0.004},
		"a slower branch that outlasts": {searchOf(0, 4, line(2, 0.3), line(0.8, 0.03)), 0.8, 0.002},
		"a narrow stable window":        {searchOf(0.05, 6, line(3.1, 0.5), line(3, -0.5)), 3.2, 0.004},
		"the far side of a hill":        {searchOf(0, 1, func(x float64) float64 { return 0.3 - 0.01*(x-2)*(x-2) }), 2 + math.Sqrt(30), 0.01},
	} {
		found, err := each.search.Find()
		require.NoError(t, err, name)
		assert.InDelta(t, each.right, found.Value, found.Uncertainty, name)
		assert.Less(t, found.Uncertainty, each.most, name)
		assert.False(t, each.search.isAbove(found.Beyond), name)
		assert.Equal(t, found.Nearest.Slope > 0, found.GrowsAbove, name)
		assert.LessOrEqual(t, len(each.search.samples), 14, name)
	}
}

func TestRandomPairsOfBranches(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
	for trial := range 2000 {
		level, right := []float64{0, 0.05}[trial%2], math.Inf(1)
		var branches []branch
		// A branch that never rises over the floor before another does cannot be seen, so level 0 has one.
		for range 1 + trial%2 {
			onset, scale, exponent := between(0.8, 3), between(0.05, 0.3), between(0.5, 1.2)
			branches, right = append(branches, power(onset, scale, exponent)), min(right, onset+math.Pow(level/scale, 1/exponent))
		}
		found, err := searchOf(level, between(0.3, 8), branches...).Find()
		require.NoError(t, err, trial)
		require.InDelta(t, right, found.Value, found.Uncertainty, trial)
	}
}

func TestNoCrossingIsSaidToBeNone(t *testing.T) {
	var none *NoCrossingError
	_, err := searchOf(0, 4, line(1, 0.1), line(3, -0.1)).Find()
	require.ErrorAs(t, err, &none)
	assert.True(t, none.IsAbove)
	assert.InDelta(t, 2, none.Closest.At, 0.01)

	_, err = searchOf(0, 4, line(20, 0.1)).Find()
	require.ErrorAs(t, err, &none)
	assert.False(t, none.IsAbove || none.Closest.HasMode)
}

func TestAModeThatFadesOutOfSightGivesNoThreshold(t *testing.T) {
	_, err := searchOf(0, 4, func(x float64) float64 { return 0.008 + 0.001*x*x }).Find()
	assert.ErrorIs(t, err, ErrUnsure)
}
