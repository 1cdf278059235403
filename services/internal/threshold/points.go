package threshold

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"google.golang.org/protobuf/proto"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/scan"
	"larmor/services/internal/scanrun"
)

// Points makes a search's solves the points of an ordinary scan. The search chooses the same values
// when it is run again, and so finds those points done.
type Points struct {
	// Runner has all but a Scan and Save. Its deck asks for modes, and for the sensitivities to Keys.
	Runner scanrun.Runner
	// Keys all take the value that is tried.
	Keys []string
	// Over are further axes. A sample is of the fastest mode at any of their points.
	Over []*v1.ScanAxis
	// Heading has the scan's name, time and resources.
	Heading *v1.Scan
	Save    func(*v1.Scan) error

	values []float64
	points map[string]*v1.ScanPoint
}

// FailedError is for a point that failed for another reason than a weak mode, or was stopped.
type FailedError struct{ Scan *v1.Scan }

func (e *FailedError) Error() string {
	for _, point := range e.Scan.GetPoints() {
		if !isSample(point) {
			return fmt.Sprintf("at %s: %s", point.GetLabel(), cmp.Or(point.GetMessage(), scan.Status(point)))
		}
	}
	return ""
}

func isSample(point *v1.ScanPoint) bool {
	return scan.HasAnswer(point) || point.GetOutcome() == v1.Outcome_OUTCOME_NUMERICAL_FAILURE
}

func (p *Points) scanOf(values ...float64) (*v1.Scan, error) {
	var axes []*v1.ScanAxis
	for i, key := range p.Keys {
		axes = append(axes, &v1.ScanAxis{Key: key, Values: values, FollowsPrevious: i > 0})
	}
	made, err := scan.New(append(axes, p.Over...), nil)
	if err == nil {
		proto.Merge(made, p.Heading)
	}
	return made, err
}

// Solve is a Search's.
func (p *Points) Solve(ctx context.Context, at float64) (Sample, error) {
	latest, err := p.scanOf(at)
	if err != nil {
		return Sample{}, err
	}
	if p.points == nil {
		p.points = map[string]*v1.ScanPoint{}
	}
	p.values = append(p.values, at)
	for _, point := range latest.GetPoints() {
		p.points[point.GetLabel()] = point
	}
	// The runner has only the new points, or it would try those that failed again at every step.
	runner := p.Runner
	runner.Scan, runner.Save = latest, func() error { return p.saveAll(latest) }
	if err := runner.Run(ctx); err != nil {
		return Sample{}, err
	}
	if slices.ContainsFunc(latest.GetPoints(), func(point *v1.ScanPoint) bool { return !isSample(point) }) {
		return Sample{}, &FailedError{latest}
	}
	return p.sampleOf(latest.GetPoints()), nil
}

func (p *Points) saveAll(latest *v1.Scan) error {
	all, err := p.scanOf(slices.Sorted(slices.Values(p.values))...)
	if err != nil {
		return err
	}
	for i, point := range all.GetPoints() {
		all.Points[i] = p.points[point.GetLabel()]
	}
	all.Version, all.Warnings = max(all.GetVersion(), latest.GetVersion()), latest.GetWarnings()
	scan.Tally(all)
	return p.Save(all)
}

// Fastest returns the point with the fastest mode among those of a value that was solved.
func (p *Points) Fastest(at float64) *v1.ScanPoint {
	solved, _ := p.scanOf(at) // it has been made before
	points := solved.GetPoints()
	for i, point := range points {
		points[i] = p.points[point.GetLabel()]
	}
	return fastestOf(points)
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
