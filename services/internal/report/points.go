package report

import (
	"context"
	"slices"

	"google.golang.org/protobuf/proto"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/scan"
	"larmor/services/internal/solver"
)

const (
	// maxPointRuns and maxPointBytes keep a scan's page quick to write and small enough to mail.
	maxPointRuns  = 20
	maxPointBytes = 3_000_000
	// pointPictures is a low resolution, since no warning leads to a field's picture.
	pointPictures = 64
)

// ReadWarnedPoints gathers the runs of a few points that have warnings, from the scan's directory at path.
// It passes over one that cannot be read, or whose folder has been run again and no longer shows them.
func ReadWarnedPoints(ctx context.Context, path string, subject *v1.Scan, findSolver func() (solver.Program, error)) (map[string]*v1.StoredRun, error) {
	points := choosePoints(subject.GetPoints(), func(point *v1.ScanPoint) bool {
		return scan.PointDir(path, point.GetLabel()).HasResults()
	})
	if len(points) == 0 {
		return nil, nil
	}
	program, err := findSolver()
	if err != nil {
		return nil, err
	}
	runs, room := map[string]*v1.StoredRun{}, maxPointBytes
	for _, point := range points {
		run, err := readRun(ctx, scan.PointDir(path, point.GetLabel()), program, pointPictures)
		if size := proto.Size(run); err == nil && size <= room && haveSameWarnings(run.GetSummary(), point.GetAnswer()) {
			runs[point.GetLabel()], room = run, room-size
		}
	}
	return runs, nil
}

// choosePoints begins with the first point of each kind of warning, so that a common kind hides no rare one.
func choosePoints(points []*v1.ScanPoint, hasFiles func(*v1.ScanPoint) bool) []*v1.ScanPoint {
	var firsts, others []*v1.ScanPoint
	seen := map[string]bool{}
	for _, point := range points {
		warnings := point.GetAnswer().GetWarnings()
		if len(warnings) == 0 || !hasFiles(point) {
			continue
		}
		kinds := len(seen)
		for _, warning := range warnings {
			seen[warning.GetCode()] = true
		}
		if len(seen) > kinds {
			firsts = append(firsts, point)
		} else {
			others = append(others, point)
		}
	}
	chosen := slices.Concat(firsts, others)
	return chosen[:min(len(chosen), maxPointRuns)]
}

func haveSameWarnings(a, b *v1.RunSummary) bool {
	return slices.EqualFunc(a.GetWarnings(), b.GetWarnings(), func(a, b *v1.Doubt) bool { return proto.Equal(a, b) })
}
