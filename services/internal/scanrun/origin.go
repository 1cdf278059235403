package scanrun

import (
	"errors"
	"math"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/rundir"
	"larmor/services/internal/scan"
)

// ErrNoTurbulence means that the points of a linear scan were to start from their neighbours.
var ErrNoTurbulence = errors.New("only the points of a nonlinear scan can start from a neighbour, and this deck is linear")

// leastTurbulence is the energy flux, in gyroBohm units, below which a state is no better a start than noise.
const leastTurbulence = 1e-4

// originOf returns the run that a point is to start from if it has no checkpoint, or else "".
func (r *Runner) originOf(point *v1.ScanPoint) rundir.Dir {
	origin := r.From
	if !r.FromNeighbour {
		return origin
	}
	spans, least := spansOf(r.Scan), math.Inf(1)
	for _, other := range r.Scan.GetPoints() {
		if !scan.HasAnswer(other) || math.Abs(other.GetAnswer().GetFluxes().GetTotalEnergy().GetMean()) < leastTurbulence {
			continue
		}
		distance := 0.0
		for axis, span := range spans {
			if span > 0 {
				distance = math.Hypot(distance, (other.GetValues()[axis]-point.GetValues()[axis])/span)
			}
		}
		if dir := scan.PointDir(r.Path, other.GetLabel()); distance < least && hasCheckpoint(dir) {
			origin, least = dir, distance
		}
	}
	return origin
}

// spansOf returns the range of each axis's values.
func spansOf(of *v1.Scan) []float64 {
	spans := make([]float64, len(of.GetAxes()))
	for axis := range spans {
		low, high := math.Inf(1), math.Inf(-1)
		for _, point := range of.GetPoints() {
			low, high = min(low, point.GetValues()[axis]), max(high, point.GetValues()[axis])
		}
		spans[axis] = high - low
	}
	return spans
}

// hasCheckpoint counts one that a killed solver had not quite put in place.
func hasCheckpoint(dir rundir.Dir) bool {
	for _, name := range []string{rundir.CheckpointFile, rundir.TagFile, rundir.ReadyTagFile} {
		if size, _ := dir.Size(name); size > 0 {
			return true
		}
	}
	return false
}
