package threshold

import (
	"fmt"
	"math"
)

// invert estimates where a mode has a growth rate, with the curvature that a second sample shows. It takes
// the key as a parabola in γ, which is exact for a mode that sets in as a square root too. The bound is the
// curvature's share, with what the second sample leaves unexplained, as it does if it is another branch.
func invert(near, far Sample, growth float64) (at, bound float64) {
	rise, span := growth-near.Growth, far.Growth-near.Growth
	straight := rise / near.Slope
	if !far.HasMode || near.Slope*far.Slope <= 0 || span == 0 {
		return near.At + straight, math.Inf(1)
	}
	bend := (1/far.Slope - 1/near.Slope) / span * rise * rise / 2
	misfit := far.At - near.At - span*(1/near.Slope+1/far.Slope)/2
	bound = math.Abs(bend) + math.Abs(misfit*rise/span)
	if rise*span < 0 {
		// Beyond the samples the curvature may grow, as that of a power law through them does.
		power := 1 + math.Log(near.Slope/far.Slope)/math.Log(1-span/rise)
		bound += math.Abs(straight + bend - straight/max(power, 0))
	}
	return near.At + straight + bend, bound
}

// narrow closes in on the crossing between two neighbours, as far as the tolerance needs or modes can be seen.
func (s *Search) narrow(above, other Sample, outwards float64) (Crossing, error) {
	const margin = 0.02
	for floor := 0.0; ; {
		near, far := above, other
		if !other.HasMode {
			var err error
			if far, err = s.behind(above, other); err != nil {
				return Crossing{}, err
			}
		} else if s.Level-other.Growth < above.Growth-s.Level {
			near, far = other, above
		}
		value, bound := invert(near, far, s.Level)
		width, tolerance := other.At-above.At, s.toleranceAt(min(math.Abs(near.At), math.Abs(value)))
		isClosed := math.Abs(width) <= tolerance

		if other.IsStable {
			floor = other.Floor
		}
		if other.HasMode || (other.IsStable && floor <= s.Level) {
			// The crossing is surely between them.
			if share := (value - above.At) / width; isClosed || (bound <= tolerance && share >= 0 && share <= 1) {
				if !(share >= 0 && share <= 1) {
					value = above.At + width/2
				}
				return Crossing{Value: value, Uncertainty: tolerance, Nearest: near}, nil
			}
		} else {
			isAtFloor := above.Growth <= 1.6*floor || math.Abs(width) <= math.Abs(value-above.At)/2
			leadsOn := (value-above.At)*outwards >= 0 && value >= s.Low && value <= s.High && !math.IsInf(bound, 1)
			if leadsOn && (bound <= tolerance || isAtFloor || isClosed) {
				return Crossing{Value: value, Uncertainty: max(bound, tolerance), Nearest: near}, nil
			} else if isClosed {
				return Crossing{}, fmt.Errorf("%w. The mode still grows at %.3g cs/a at %.6g, where it passes out of the search's sight, and its slope does not lead to the level within the range",
					ErrUnsure, above.Growth, above.At)
			}
			value, _ = invert(near, far, max(s.Level, above.Growth/5, 1.25*floor))
		}

		share := (value - above.At) / width
		if !(share > 0 && share < 1) || (!other.HasMode && bound > math.Abs(width)/4) {
			share = 0.5
		}
		least := min(0.5, max(margin, tolerance/2/math.Abs(width)))
		next, err := s.sample(above.At + width*min(max(share, least), 1-least))
		if err != nil {
			return Crossing{}, err
		}
		if s.isAbove(next) {
			above = next
		} else {
			other = next
		}
	}
}

// behind returns the sample on the far side of a mode from one that has none. It makes one once they are close.
func (s *Search) behind(above, other Sample) (Sample, error) {
	width := other.At - above.At
	far, exists := s.neighbour(above, -math.Copysign(1, width))
	if tolerance := s.toleranceAt(above.At); !exists && math.Abs(width) <= tolerance {
		return s.sample(above.At - math.Copysign(max(math.Abs(above.Growth/above.Slope), tolerance), width))
	}
	return far, nil
}

// look checks an estimate by a sample just beyond it. Where a search is not sure it goes further, and widens
// the uncertainty to match.
func (s *Search) look(estimate *Crossing, outwards float64) (Sample, error) {
	for _, known := range s.samples {
		distance := (known.At - estimate.Value) * outwards
		if distance >= 0 && distance <= estimate.Uncertainty && !s.isAbove(known) && (known.HasMode || known.IsStable) {
			return known, nil
		}
	}
	for reach := estimate.Uncertainty; ; reach *= 3 {
		beyond, err := s.sample(estimate.Value + outwards*reach)
		if err != nil || beyond.HasMode || beyond.IsStable {
			estimate.Uncertainty = max(estimate.Uncertainty, math.Abs(beyond.At-estimate.Value))
			return beyond, err
		} else if beyond.At == s.Low || beyond.At == s.High {
			return beyond, fmt.Errorf("%w. The fastest mode points to %.6g, but from there to the end of the range the search cannot be sure that nothing grows", ErrUnsure, estimate.Value)
		}
	}
}
