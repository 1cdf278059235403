package scan_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/scan"
)

func modeAt(frequency, growthRate float64) *v1.ModeAnswer {
	return &v1.ModeAnswer{Ky: 0.3, Frequency: frequency, GrowthRate: growthRate, Converged: true}
}

// searched gives each point of a scan the modes for its values, fastest first.
func searched(made *v1.Scan, modesAt func(values []float64) []*v1.ModeAnswer) *v1.Scan {
	for _, point := range made.GetPoints() {
		modes := modesAt(point.GetValues())
		slices.SortFunc(modes, func(a, b *v1.ModeAnswer) int { return cmp.Compare(b.GetGrowthRate(), a.GetGrowthRate()) })
		scan.Answer(point, &v1.RunSummary{Outcome: v1.Outcome_OUTCOME_CONVERGED, Eigenvalues: modes, ModeSearch: new(v1.ModeSearch)})
	}
	return made
}

// numbersOf lists the branches of each point's modes.
func numbersOf(made *v1.Scan) (numbers [][]uint32) {
	branchOf := scan.BranchFinder(made)
	for _, point := range made.GetPoints() {
		var here []uint32
		for _, mode := range point.GetAnswer().GetEigenvalues() {
			here = append(here, branchOf(mode).GetNumber())
		}
		numbers = append(numbers, here)
	}
	return numbers
}

func TestBranchesBeginCrossAndEnd(t *testing.T) {
	made := searched(newScan(t, "Q=5,4,3,2,1"), func(values []float64) []*v1.ModeAnswer {
		q := values[0]
		falling, rising := modeAt(-0.3, 0.5-0.1*q), modeAt(0.3, 0.1*q-0.05)
		return map[float64][]*v1.ModeAnswer{1: {falling}, 2: {falling, rising}, 3: {falling, rising}, 4: {falling, rising}, 5: {rising}}[q]
	})
	assert.Equal(t, [][]uint32{{2}, {2, 1}, {2, 1}, {1, 2}, {1}}, numbersOf(made))
}

func TestBranchesThatPassCloseByKeepTheirHeadings(t *testing.T) {
	made := searched(newScan(t, "Q=1:4:4"), func(values []float64) []*v1.ModeAnswer {
		offset := 0.04 * (values[0] - 2.5)
		return []*v1.ModeAnswer{modeAt(0.5+offset, 0.21), modeAt(0.5-offset, 0.2)}
	})
	assert.Equal(t, [][]uint32{{1, 2}, {1, 2}, {1, 2}, {1, 2}}, numbersOf(made))
}

func TestParityTellsApartModesOfOneFrequency(t *testing.T) {
	made := searched(newScan(t, "Q=1,2"), func(values []float64) []*v1.ModeAnswer {
		even, odd := modeAt(0.5, 0.3-0.05*values[0]), modeAt(0.5, 0.15+0.05*values[0])
		even.Character, odd.Character = &v1.ModeCharacter{Symmetry: new(1.0)}, &v1.ModeCharacter{Symmetry: new(-1.0)}
		return []*v1.ModeAnswer{even, odd}
	})
	assert.Equal(t, [][]uint32{{1, 2}, {2, 1}}, numbersOf(made))
}

func TestAJumpOfTheFastestModeBreaksItsLine(t *testing.T) {
	for after, expected := range map[float64]uint32{0.5: 1, 0.56: 2, 0.9: 2, -0.5: 2} {
		made := searched(newScan(t, "Q=1:6:6"), func(values []float64) []*v1.ModeAnswer {
			frequency := 0.5
			if values[0] > 3 {
				frequency = after
			}
			return []*v1.ModeAnswer{modeAt(frequency+0.005*values[0], 0.2)}
		})
		assert.Equal(t, [][]uint32{{1}, {1}, {1}, {expected}, {expected}, {expected}}, numbersOf(made), after)
	}
}

func TestABranchMayChangeItsNameAcrossCoarseSteps(t *testing.T) {
	made := searched(newScan(t, "KY=1,4,16"), func(values []float64) []*v1.ModeAnswer {
		ky := values[0]
		name := map[bool]string{false: "TEM", true: "ETG"}[ky > 2]
		return []*v1.ModeAnswer{{Ky: ky, Frequency: 0.5 * ky, GrowthRate: 0.2 * ky, Character: &v1.ModeCharacter{Name: name}}}
	})
	branches := scan.Branches(made)
	require.Len(t, branches, 1)
	assert.Equal(t, "TEM/ETG", branches[0].GetName())
}

func TestAStablePointEndsABranchAndAFailedOneDoesNot(t *testing.T) {
	made := searched(newScan(t, "Q=1:5:5"), func(values []float64) []*v1.ModeAnswer {
		if values[0] == 4 {
			return nil
		}
		return []*v1.ModeAnswer{modeAt(0.5, 0.2)}
	})
	made.Points[1].State, made.Points[1].Answer = scan.Failed, nil
	assert.Equal(t, [][]uint32{{1}, nil, {1}, nil, {2}}, numbersOf(made))
}

func TestScatteredRowsAreNotFollowedButTheirSpectraAre(t *testing.T) {
	made, err := scan.New([]*v1.ScanAxis{
		{Key: "Q", ValuesText: "1,2,3"}, {Key: "S", ValuesText: "1,3,2", FollowsPrevious: true}, {Key: "KY", ValuesText: "0.4,0.3"},
	}, nil)
	require.NoError(t, err)
	searched(made, func([]float64) []*v1.ModeAnswer { return []*v1.ModeAnswer{modeAt(0.5, 0.2)} })
	var points [][]uint32
	for _, branch := range scan.Branches(made) {
		assert.EqualValues(t, 2, branch.GetAxis())
		points = append(points, branch.GetPoints())
	}
	assert.Equal(t, [][]uint32{{3, 0}, {4, 1}, {5, 2}}, points)
}
