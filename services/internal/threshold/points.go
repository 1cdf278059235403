package threshold

import (
	"cmp"
	"context"
	"math"
	"slices"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/scan"
	"larmor/services/internal/scanrun"
)

// Points makes a search's solves the points of an ordinary scan.
type Points struct {
	// The deck of the Rounds asks for modes, and for the sensitivities to Keys.
	*scanrun.Rounds
	// Keys all take the value that is tried.
	Keys []string
	// Over are further axes. A sample is of the fastest mode at any of their points.
	Over []*v1.ScanAxis

	values []float64
}

func (p *Points) axesOf(values ...float64) (axes []*v1.ScanAxis) {
	for i, key := range p.Keys {
		axes = append(axes, &v1.ScanAxis{Key: key, Values: values, FollowsPrevious: i > 0})
	}
	return append(axes, p.Over...)
}

// Solve is a Search's.
func (p *Points) Solve(ctx context.Context, at float64) (Sample, error) {
	p.values = append(p.values, at)
	slices.Sort(p.values)
	round, err := p.Run(ctx, p.axesOf(at), p.axesOf(p.values...))
	if err != nil {
		return Sample{}, err
	}
	// A search for modes fails where the only one is very weak.
	if err := scan.RequireAnswers(round, v1.Outcome_OUTCOME_NUMERICAL_FAILURE); err != nil {
		return Sample{}, err
	}
	return p.sampleOf(round.GetPoints()), nil
}

// Fastest returns the point with the fastest mode among those of a value that was solved.
func (p *Points) Fastest(at float64) *v1.ScanPoint { return fastestOf(p.Points(p.axesOf(at))) }

// NearestFirst returns all the points that were solved, by their distance from a value, and then fastest first.
func (p *Points) NearestFirst(at float64) []*v1.ScanPoint {
	distance := func(point *v1.ScanPoint) float64 { return math.Abs(point.GetValues()[0] - at) }
	return slices.SortedStableFunc(slices.Values(p.Points(p.axesOf(p.values...))), func(a, b *v1.ScanPoint) int {
		return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(surestMode(b).GetGrowthRate(), surestMode(a).GetGrowthRate()))
	})
}

// floorAt is the growth rate under which a mode may be missed.
func floorAt(point *v1.ScanPoint) float64 { return point.GetAnswer().GetModeSearch().GetStableFloor() }

// surestMode passes over a mode under the search's floor. Whether one is met is chance, and most are a coarse
// grid's own, which grow faintly far into the stable range.
func surestMode(point *v1.ScanPoint) *v1.ModeAnswer {
	if mode := scan.LeadingMode(point.GetAnswer()); mode.GetGrowthRate() >= floorAt(point) {
		return mode
	}
	return nil
}

func fastestOf(points []*v1.ScanPoint) *v1.ScanPoint {
	growth := func(point *v1.ScanPoint) float64 { return surestMode(point).GetGrowthRate() }
	return slices.MaxFunc(points, func(a, b *v1.ScanPoint) int { return cmp.Compare(growth(a), growth(b)) })
}

func (p *Points) sampleOf(points []*v1.ScanPoint) Sample {
	if mode := surestMode(fastestOf(points)); mode != nil {
		sample := Sample{HasMode: true, Growth: mode.GetGrowthRate()}
		for _, key := range p.Keys {
			sample.Slope += scan.Sensitivity(mode, key).GetGrowthRate()
		}
		return sample
	}
	sample := Sample{IsStable: true}
	for _, point := range points {
		sample.IsStable = sample.IsStable && scan.HasAnswer(point)
		sample.Floor = math.Max(sample.Floor, floorAt(point))
		sample.Growth = math.Max(sample.Growth, scan.LeadingMode(point.GetAnswer()).GetGrowthRate())
	}
	return sample
}
