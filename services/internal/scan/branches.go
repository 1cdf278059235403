package scan

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"
	"strings"

	v1 "larmor/services/gen/larmor/v1"
)

const (
	// mostUnlikeness is how much a mode may differ from what a branch was leading to, and still continue it.
	mostUnlikeness = 1.0
	// mostBend is how far off course it may be, over |ω + iγ|, besides the whole of the change that was expected.
	mostBend = 0.15
	// A step is a jump if it is this many times steeper than the steps on both sides, and at least this share of |ω + iγ|.
	steepnessOfJump = 4
	leastJump       = 0.05
)

// sighting is a mode at one point of a curve.
type sighting struct {
	*v1.ModeAnswer
	point, place int
	x            float64
}

func (s sighting) eigenvalue() complex128 { return complex(s.GetFrequency(), s.GetGrowthRate()) }

// Branches follows a linear scan's modes along each of its axes. docs/modes.md gives the method.
func Branches(scan *v1.Scan) (branches []*v1.Branch) {
	for _, along := range sweepsOf(scan) {
		branches = append(branches, branchesAlong(scan, along)...)
	}
	return branches
}

// BranchFinder returns the branch of a mode of the scan, or nil, along the first axis that has branches.
func BranchFinder(scan *v1.Scan) func(*v1.ModeAnswer) *v1.Branch {
	found := map[*v1.ModeAnswer]*v1.Branch{}
	if sweeps := sweepsOf(scan); len(sweeps) > 0 {
		for _, branch := range branchesAlong(scan, sweeps[0]) {
			for i, point := range branch.GetPoints() {
				found[scan.GetPoints()[point].GetAnswer().GetEigenvalues()[branch.GetModes()[i]]] = branch
			}
		}
	}
	return func(mode *v1.ModeAnswer) *v1.Branch { return found[mode] }
}

func branchesAlong(scan *v1.Scan, along sweep) (branches []*v1.Branch) {
	for _, curve := range along.curves {
		var trails [][]sighting
		for _, trail := range follow(scan, along.axis, curve) {
			trails = append(trails, cutAtJumps(trail)...)
		}
		slices.SortStableFunc(trails, func(a, b []sighting) int {
			return cmp.Or(cmp.Compare(a[0].x, b[0].x), cmp.Compare(a[0].place, b[0].place))
		})
		for i, trail := range trails {
			branch := &v1.Branch{Axis: uint32(along.axis), Number: uint32(i + 1), Name: nameOf(trail)}
			for _, seen := range trail {
				branch.Points, branch.Modes = append(branch.Points, uint32(seen.point)), append(branch.Modes, uint32(seen.place))
			}
			branches = append(branches, branch)
		}
	}
	return branches
}

// sightingsAt returns all of a search's modes, but of several toroidal modes only the fastest, as the table does.
func sightingsAt(scan *v1.Scan, axis, point int) (seen []sighting) {
	answer := scan.GetPoints()[point].GetAnswer()
	leading := LeadingMode(answer)
	for place, mode := range answer.GetEigenvalues() {
		if answer.GetModeSearch() != nil || mode == leading {
			seen = append(seen, sighting{mode, point, place, scan.GetPoints()[point].GetValues()[axis]})
		}
	}
	return seen
}

// follow joins each point's modes to those of the point before, the likeliest pair first. It steps over a
// point with no answer, but a stable one ends every branch.
func follow(scan *v1.Scan, axis int, curve []int) (trails [][]sighting) {
	type pair struct {
		trail, mode int
		unlikeness  float64
	}
	var open []int
	for _, point := range curve {
		seen := sightingsAt(scan, axis, point)
		if len(seen) == 0 && !hasNoGrowingMode(scan.GetPoints()[point].GetAnswer()) {
			continue
		}
		var pairs []pair
		fastest := LeadingMode(scan.GetPoints()[point].GetAnswer()).GetGrowthRate()
		for _, trail := range open {
			for i, mode := range seen {
				if value := unlikeness(trails[trail], mode); value < mostUnlikeness {
					// If two could continue a branch, the weaker is more likely to be the new one.
					if fastest > 0 {
						value *= 2 - mode.GetGrowthRate()/fastest
					}
					pairs = append(pairs, pair{trail, i, value})
				}
			}
		}
		slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(a.unlikeness, b.unlikeness) })
		open = slices.Repeat([]int{-1}, len(seen))
		for _, likely := range pairs {
			if open[likely.mode] < 0 && !slices.Contains(open, likely.trail) {
				open[likely.mode] = likely.trail
			}
		}
		for i, mode := range seen {
			if open[i] < 0 {
				open[i], trails = len(trails), append(trails, nil)
			}
			trails[open[i]] = append(trails[open[i]], mode)
		}
	}
	return trails
}

func relativeDistance(a, b complex128) float64 {
	return cmplx.Abs(a-b) / max(cmplx.Abs(a), cmplx.Abs(b), math.SmallestNonzeroFloat64)
}

// unlikeness is 0 for a mode that is just what the trail was leading to.
func unlikeness(trail []sighting, next sighting) float64 {
	last := trail[len(trail)-1]
	// With nothing else to go by, a mode stays as it is, or scales with ky as a drift wave does.
	distance := relativeDistance(last.eigenvalue(), next.eigenvalue())
	if last.GetKy() > 0 {
		distance = min(distance, relativeDistance(last.eigenvalue()*complex(next.GetKy()/last.GetKy(), 0), next.eigenvalue()))
	}
	if before := trail[max(len(trail)-2, 0)]; before.x != last.x {
		ahead := last.eigenvalue() + (last.eigenvalue()-before.eigenvalue())*complex((next.x-last.x)/(last.x-before.x), 0)
		// The heading tells apart two branches that cross, and the distance keeps hold of one that bends.
		onCourse := relativeDistance(ahead, next.eigenvalue())
		if min(onCourse, distance) > mostBend+relativeDistance(ahead, last.eigenvalue()) {
			return math.Inf(1)
		}
		distance = min(onCourse, (onCourse+distance)/2)
	}
	return distance + changeOfCharacter(last.GetCharacter(), next.GetCharacter())
}

// changeOfCharacter compares mostly numbers, since a branch may pass smoothly from one name or direction to another.
func changeOfCharacter(a, b *v1.ModeCharacter) (change float64) {
	if a == nil || b == nil {
		return 0
	}
	if a.GetName() != b.GetName() && a.GetName() != "" && b.GetName() != "" {
		change += 0.2
	}
	if a.Symmetry != nil && b.Symmetry != nil {
		// From even to odd is enough alone.
		change += math.Pow(a.GetSymmetry()-b.GetSymmetry(), 2) / 3
	}
	if a.ParallelField != nil && b.ParallelField != nil {
		change += math.Abs(a.GetParallelField() - b.GetParallelField())
	}
	if a.GetWidth() > 0 && b.GetWidth() > 0 {
		change += math.Abs(math.Log(a.GetWidth()/b.GetWidth())) / 4
	}
	if len(a.GetWeights()) == len(b.GetWeights()) {
		sharesOfB := energyShares(b)
		for species, share := range energyShares(a) {
			change += math.Abs(share-sharesOfB[species]) / 2
		}
	}
	return change + math.Abs(a.GetElectromagneticShare()-b.GetElectromagneticShare())/2
}

// energyShares says how the species divide the energy flux.
func energyShares(character *v1.ModeCharacter) (shares []float64) {
	total := math.SmallestNonzeroFloat64
	for _, weights := range character.GetWeights() {
		total += math.Abs(weights.GetEnergy())
	}
	for _, weights := range character.GetWeights() {
		shares = append(shares, math.Abs(weights.GetEnergy())/total)
	}
	return shares
}

// cutAtJumps finds where one mode has given way to another of its own kind, which only the smoothness on
// both sides shows.
func cutAtJumps(trail []sighting) (parts [][]sighting) {
	steepness := func(to int) float64 {
		return cmplx.Abs(trail[to].eigenvalue()-trail[to-1].eigenvalue()) / (trail[to].x - trail[to-1].x)
	}
	first := 0
	for to := 2; to+1 < len(trail); to++ {
		if relativeDistance(trail[to-1].eigenvalue(), trail[to].eigenvalue()) > leastJump &&
			steepness(to) > steepnessOfJump*max(steepness(to-1), steepness(to+1)) {
			parts, first = append(parts, trail[first:to]), to
		}
	}
	return append(parts, trail[first:])
}

// nameOf lists the names that a branch's modes have, as they first appear.
func nameOf(trail []sighting) string {
	var names []string
	for _, seen := range trail {
		if name := seen.GetCharacter().GetName(); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, "/")
}
