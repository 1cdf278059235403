package scanrun

import (
	"context"

	"google.golang.org/protobuf/proto"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/scan"
)

// Rounds runs a scan whose points are chosen a few at a time, from the answers of those before. A command
// that chooses the same points when it is run again finds them done.
type Rounds struct {
	// Runner has all but a Scan and Save.
	Runner Runner
	// Heading has the scan's name, time and resources.
	Heading *v1.Scan
	Save    func(*v1.Scan) error

	points map[string]*v1.ScanPoint
}

// Run takes the points of the latest axes to their ends, saves them among those of all the rounds so far, and
// returns their scan. As for a Runner, a point's failure is no error.
func (r *Rounds) Run(ctx context.Context, latest, all []*v1.ScanAxis) (*v1.Scan, error) {
	round, err := r.scanOf(latest)
	if err != nil {
		return nil, err
	}
	if r.points == nil {
		r.points = map[string]*v1.ScanPoint{}
	}
	for _, point := range round.GetPoints() {
		r.points[point.GetLabel()] = point
	}
	// The runner has only the new points, or it would try those that failed again in every round.
	runner := r.Runner
	runner.Scan, runner.Save = round, func() error { return r.save(round, all) }
	return round, runner.Run(ctx)
}

// Points returns those of some axes, which have all been run.
func (r *Rounds) Points(axes []*v1.ScanAxis) []*v1.ScanPoint {
	made, _ := scan.New(axes, nil) // Run has accepted them
	return r.known(made)
}

func (r *Rounds) known(made *v1.Scan) []*v1.ScanPoint {
	points := make([]*v1.ScanPoint, len(made.GetPoints()))
	for i, point := range made.GetPoints() {
		points[i] = r.points[point.GetLabel()]
	}
	return points
}

func (r *Rounds) scanOf(axes []*v1.ScanAxis) (*v1.Scan, error) {
	made, err := scan.New(axes, nil)
	if err == nil {
		proto.Merge(made, r.Heading)
	}
	return made, err
}

func (r *Rounds) save(latest *v1.Scan, axes []*v1.ScanAxis) error {
	all, err := r.scanOf(axes)
	if err != nil {
		return err
	}
	all.Points, all.Warnings = r.known(all), latest.GetWarnings()
	all.Version, all.Nonlinear = max(all.GetVersion(), latest.GetVersion()), latest.GetNonlinear()
	scan.Tally(all)
	return r.Save(all)
}
