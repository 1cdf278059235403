package converge

import (
	"maps"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func deckWith(changes Settings) Settings {
	deck := Settings{
		"N_THETA": 24, "N_XI": 16, "N_ENERGY": 8, "N_RADIAL": 4, "N_TOROIDAL": 1, "BOX_SIZE": 1, "KY": 0.3, "E_MAX": 8,
		"THETA_PLOT": 1, "DELTA_T": 0.01, "PRINT_STEP": 100,
	}
	maps.Copy(deck, changes)
	return deck
}

// run studies a plasma whose answer is a formula, and fails if anything but the deck itself is run twice.
func run(t *testing.T, study *Study, answer func(Settings) Answer) *Result {
	t.Helper()
	isRun := map[string]bool{}
	study.Solve = func(round []Settings) (answers []Answer, _ error) {
		for i, settings := range round {
			assert.True(t, i == 0 || !isRun[settings.String()], settings)
			isRun[settings.String()], answers = true, append(answers, answer(settings))
		}
		return answers, nil
	}
	result, err := study.Run()
	require.NoError(t, err)
	return result
}

func linear(deck Settings) *Study {
	return &Study{Grids: Grids{Deck: deckWith(deck)}, Tolerance: 0.05, Refinements: 5}
}

func turbulent() *Study {
	return &Study{Grids: Grids{deckWith(Settings{"N_TOROIDAL": 8, "N_RADIAL": 32, "BOX_SIZE": 4, "KY": 0.1}), true}, Tolerance: 0.2, Refinements: 2}
}

func growing(rate float64) Answer { return Answer{Value: complex(-0.2, rate)} }

func TestAToleranceMustBeWithinItsRange(t *testing.T) {
	for _, tolerance := range []float64{1e-4, 0.999} {
		require.NoError(t, CheckTolerance(tolerance))
	}
	for _, tolerance := range []float64{-0.05, 0, 9e-5, 1, math.NaN()} {
		require.ErrorContains(t, CheckTolerance(tolerance), "must be from 0.01% to below 100%", tolerance)
	}
}

func TestTheCoarseGridIsNamedAndTheOthersAreCut(t *testing.T) {
	result := run(t, linear(Settings{"N_ENERGY": 4}), func(s Settings) Answer {
		return growing(0.1 * (1 - 20*math.Exp(-s["N_ENERGY"]) - 50/(s["N_THETA"]*s["N_THETA"]*s["N_THETA"])))
	})
	assert.Equal(t, []string{"N_ENERGY"}, result.TooCoarse())
	assert.True(t, result.IsVerified())
	assert.False(t, result.IsDeckFine)
	chosen := result.Check.Settings
	// Six energies and 12 points are each within 5%, but not together.
	assert.Equal(t, []float64{8, 12, 4, 2}, []float64{chosen["N_ENERGY"], chosen["N_THETA"], chosen["N_XI"], chosen["N_RADIAL"]})
	assert.NotNil(t, result.Check.AsWritten)
}

func TestAgreementByChanceIsNotConvergence(t *testing.T) {
	result := run(t, linear(nil), func(s Settings) Answer {
		return growing(map[bool]float64{true: 0.1, false: 0.13}[s["N_XI"] < 30])
	})
	assert.Equal(t, []string{"N_XI"}, result.TooCoarse())
	assert.InDelta(t, 32, result.Check.Settings["N_XI"], 0)
}

func TestAGridThatNeverSettlesGivesNoDeck(t *testing.T) {
	finest := 0.0
	result := run(t, linear(nil), func(s Settings) Answer {
		finest = max(finest, s["N_RADIAL"])
		return growing(0.01 * s["N_RADIAL"])
	})
	assert.False(t, result.IsVerified())
	assert.True(t, result.HasDiverged(0.05))
	assert.InDelta(t, 22, finest, 0)
}

func TestGridsThatFailOnlyTogetherAreNotBothCut(t *testing.T) {
	isSpoilt := func(s Settings) bool { return s["N_THETA"] < 16 && s["N_XI"] < 8 }
	result := run(t, linear(nil), func(s Settings) Answer { return growing(map[bool]float64{true: 0.2, false: 0.1}[isSpoilt(s)]) })
	assert.True(t, result.IsVerified() && result.IsDeckFine)
	assert.False(t, isSpoilt(result.Check.Settings))
}

func TestADeckWhoseTimeStepsFailIsNotVerified(t *testing.T) {
	result := run(t, linear(nil), func(s Settings) Answer {
		return map[float64]Answer{0: {Failure: "it overflowed"}, 1: growing(0.1)}[s["EIGEN_MODES"]]
	})
	assert.False(t, result.IsVerified() || result.HasDiverged(0.05))
}

func TestAStablePlasmaIsResolvedUnlessAFinerGridHasAMode(t *testing.T) {
	for rate, named := range map[float64][]string{0.009: {}, 0.03: {"N_THETA"}} {
		result := run(t, linear(Settings{"EIGEN_MODES": 1}), func(s Settings) Answer {
			return Answer{Value: map[bool]complex128{true: complex(0.3, rate)}[s["N_THETA"] > 24], Floor: 0.01}
		})
		assert.Equal(t, named, result.TooCoarse())
		assert.Equal(t, len(named) == 0, result.IsDeckFine)
		assert.True(t, result.IsVerified())
	}
}

func TestAFluxIsJudgedAgainstItsErrorBar(t *testing.T) {
	flux := func(standardError float64) func(Settings) Answer {
		return func(s Settings) Answer {
			value := 10.0
			if s["BOX_SIZE"]/s["KY"] < 50 {
				value -= 3
			}
			if s["N_XI"] < 20 {
				value -= 2.5
			}
			return Answer{Value: complex(value, 0), IsFlux: true, Error: standardError}
		}
	}
	sharp := run(t, turbulent(), flux(0.2))
	assert.Equal(t, []string{"N_XI", "BOX_SIZE"}, sharp.TooCoarse())
	assert.True(t, sharp.IsVerified())
	assert.InDelta(t, 10, real(sharp.Check.Answer.Value), 0)

	for _, standardError := range []float64{1.5, math.Inf(1)} {
		blurred := run(t, turbulent(), flux(standardError))
		assert.Empty(t, blurred.TooCoarse())
		assert.False(t, blurred.IsVerified() || blurred.HasDiverged(0.2))
	}
}

func TestEveryVersionOfADeckKeepsItsRules(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(values ...float64) float64 { return values[random.IntN(len(values))] }
	for range 2000 {
		deck := deckWith(Settings{"N_THETA": pick(8, 12, 24), "THETA_PLOT": pick(1, 2, 4), "N_XI": pick(2, 6, 16), "N_ENERGY": pick(1, 4, 8),
			"BOX_SIZE": pick(1, 2, 5), "N_TOROIDAL": pick(1, 2, 16), "KY": pick(0.067, -0.3), "PRINT_STEP": pick(1, 7, 125)})
		deck["N_RADIAL"] = deck["BOX_SIZE"] * pick(2, 3, 8)
		grids, rungs := Grids{deck, deck["N_TOROIDAL"] > 1}, Rungs{}
		assert.Empty(t, grids.Changed(grids.Settings(rungs)))
		for _, key := range grids.Keys() {
			if rung := random.IntN(5) - 2; grids.value(key, rung) != 0 {
				rungs[key] = rung
				require.NotEqual(t, grids.value(key, rung), grids.value(key, rung+1), key)
			}
		}
		s := maps.Clone(deck)
		maps.Copy(s, grids.Settings(rungs))
		for key, divisor := range map[string]float64{"N_XI": 2, "N_THETA": s["THETA_PLOT"], "N_RADIAL": s["BOX_SIZE"], "N_ENERGY": 1, "PRINT_STEP": 1} {
			require.Zero(t, math.Mod(s[key], divisor), "%s in %s", key, s)
		}
		require.InEpsilon(t, deck["DELTA_T"]*deck["PRINT_STEP"], s["DELTA_T"]*s["PRINT_STEP"], 1e-10)
		require.LessOrEqual(t, s["DELTA_T"]*s["N_THETA"], 1.0001*deck["DELTA_T"]*deck["N_THETA"], s)
	}
}

func TestALargerBoxKeepsTheHighestWavenumbers(t *testing.T) {
	grids := turbulent().Grids
	for _, key := range []string{"KY", "BOX_SIZE"} {
		s := grids.Settings(Rungs{key: 1})
		assert.InEpsilon(t, 0.7, s["KY"]*(s["N_TOROIDAL"]-1), 0.06)
		assert.InEpsilon(t, 32*0.1/4, s["N_RADIAL"]*s["KY"]/s["BOX_SIZE"], 0.06)
		assert.GreaterOrEqual(t, s["BOX_SIZE"]/s["KY"], 40.0)
	}
}
