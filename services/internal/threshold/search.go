// Package threshold finds the value of a key at which the fastest mode's growth rate crosses a level.
// docs/sensitivities.md describes the method.
package threshold

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Sample is what a search for modes says at one value of the key.
type Sample struct {
	At float64
	// HasMode is whether it found one, whose growth rate and its derivative follow.
	HasMode       bool
	Growth, Slope float64
	// IsStable is whether it is sure that nothing grows faster than Floor. Growth is then that of any
	// weaker mode that it met. A search that could not be sure has neither flag.
	IsStable bool
	Floor    float64
}

// Search looks for a crossing between Low and High, from Start.
type Search struct {
	Level, Start, Low, High float64
	// Tolerance is the uncertainty that is enough, relative to the value.
	Tolerance float64
	Solve     func(at float64) (Sample, error)

	// samples are in the order of their values.
	samples []Sample
	steps   int
}

// Crossing is the answer.
type Crossing struct {
	Value, Uncertainty float64
	// GrowsAbove is whether the growth rate exceeds the level at higher values, not lower.
	GrowsAbove bool
	// Nearest is the mode that Value is worked out from, and Beyond the sample on the side with less growth.
	Nearest, Beyond Sample
}

// NoCrossingError says that every sample, with both ends of the range, lies on one side of the level.
type NoCrossingError struct {
	IsAbove bool
	// Closest is the sample nearest to the level. It has no mode if none has.
	Closest Sample
}

func (*NoCrossingError) Error() string { return "there is no crossing" }

// ErrUnsure means that the growth rate passes out of sight before it can be followed to the level.
var ErrUnsure = errors.New("the threshold cannot be told")

const mostSteps = 50

// Find returns the crossing that it meets first, which is usually the one nearest to Start.
func (s *Search) Find() (Crossing, error) {
	above, other, err := s.bracket()
	if err != nil {
		return Crossing{}, err
	}
	outwards := math.Copysign(1, other.At-above.At)
	for {
		estimate, err := s.narrow(above, other, outwards)
		if err != nil {
			return Crossing{}, err
		}
		beyond, err := s.look(&estimate, outwards)
		if err != nil || !s.isAbove(beyond) {
			estimate.Beyond, estimate.GrowsAbove = beyond, outwards < 0
			return estimate, err
		}
		// Another branch has taken over.
		if above, other, err = s.bracketFrom(beyond, outwards); err != nil {
			return Crossing{}, err
		}
	}
}

func (s *Search) isAbove(sample Sample) bool { return sample.HasMode && sample.Growth > s.Level }

func (s *Search) toleranceAt(value float64) float64 {
	return s.Tolerance * max(math.Abs(value), (s.High-s.Low)/100)
}

// sample keeps within the range, and to values that are short enough to read.
func (s *Search) sample(at float64) (Sample, error) {
	if at != s.Start && at > s.Low && at < s.High {
		unit := math.Pow10(int(math.Floor(math.Log10(s.toleranceAt(at) / 10))))
		at = math.Round(at/unit) * unit
	}
	at = min(max(at, s.Low), s.High)
	index, isKnown := s.indexOf(at)
	if s.steps++; s.steps > mostSteps {
		return Sample{}, fmt.Errorf("%w in %d steps", ErrUnsure, mostSteps)
	} else if isKnown {
		return s.samples[index], nil
	}
	found, err := s.Solve(at)
	found.At = at
	s.samples = slices.Insert(s.samples, index, found)
	return found, err
}

func (s *Search) indexOf(at float64) (int, bool) {
	return slices.BinarySearchFunc(s.samples, at, func(sample Sample, at float64) int { return cmp.Compare(sample.At, at) })
}

// neighbour returns the next sample in a direction, or one with nothing in it.
func (s *Search) neighbour(of Sample, direction float64) (_ Sample, exists bool) {
	index, _ := s.indexOf(of.At)
	if index += int(direction); index < 0 || index == len(s.samples) {
		return Sample{}, false
	}
	return s.samples[index], true
}
