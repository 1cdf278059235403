package threshold

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// surveySteps divide the range where the slopes lead to no crossing.
const surveySteps = 8

// bracket returns neighbouring samples of which only the first is above the level.
func (s *Search) bracket() (above, other Sample, err error) {
	start, err := s.sample(s.Start)
	if err == nil {
		err = s.followSlope(start)
	}
	survey := make([]float64, surveySteps+1)
	for i := range survey {
		survey[i] = s.Low + (s.High-s.Low)*float64(i)/surveySteps
	}
	survey[surveySteps] = s.High
	slices.SortStableFunc(survey, func(a, b float64) int { return cmp.Compare(math.Abs(a-s.Start), math.Abs(b-s.Start)) })
	for ; err == nil; survey = survey[1:] {
		if above, other, exists := s.nearestChange(); exists {
			return above, other, nil
		} else if len(survey) == 0 {
			return above, other, s.noCrossing()
		}
		_, err = s.sample(survey[0])
	}
	return above, other, err
}

// followSlope takes Newton's steps, a little too long, until one crosses the level or they lead nowhere.
func (s *Search) followSlope(from Sample) (err error) {
	const overshoot, mostNewtonSteps = 1.2, 12
	for range mostNewtonSteps {
		if !from.HasMode || from.Slope == 0 {
			return nil
		}
		step := overshoot * (s.Level - from.Growth) / from.Slope
		next, err := s.sample(from.At + math.Copysign(max(math.Abs(step), s.toleranceAt(from.At)), step))
		switch {
		case err != nil || next.At == from.At || s.isAbove(next) != s.isAbove(from):
			return err
		case next.HasMode && next.Slope*from.Slope < 0:
			return s.probeTurn(from, next)
		}
		from = next
	}
	return nil
}

// probeTurn looks between two samples that slope towards each other, as where two branches meet.
func (s *Search) probeTurn(one, two Sample) error {
	const mostProbes, margin = 4, 0.1
	for range mostProbes {
		width := two.At - one.At
		tangentsMeet := (two.Growth - one.Growth - two.Slope*width) / (one.Slope - two.Slope) / width
		between, err := s.sample(one.At + width*min(max(tangentsMeet, margin), 1-margin))
		if err != nil || !between.HasMode || s.isAbove(between) != s.isAbove(one) || between.At == one.At || between.At == two.At {
			return err
		}
		if between.Slope*one.Slope > 0 {
			one = between
		} else {
			two = between
		}
	}
	return nil
}

// nearestChange is the one nearest to Start.
func (s *Search) nearestChange() (above, other Sample, exists bool) {
	least := math.Inf(1)
	for i := 1; i < len(s.samples); i++ {
		one, two := s.samples[i-1], s.samples[i]
		distance := min(math.Abs(one.At-s.Start), math.Abs(two.At-s.Start))
		if s.isAbove(one) == s.isAbove(two) || distance >= least {
			continue
		}
		if least, above, other = distance, one, two; s.isAbove(two) {
			above, other = two, one
		}
	}
	return above, other, !math.IsInf(least, 1)
}

func (s *Search) noCrossing() error {
	distance := func(sample Sample) float64 {
		if !sample.HasMode {
			return math.Inf(1)
		}
		return math.Abs(sample.Growth - s.Level)
	}
	if index := slices.IndexFunc(s.samples, func(sample Sample) bool { return !sample.HasMode && !sample.IsStable }); index >= 0 {
		return fmt.Errorf("%w, as no mode was found above the level, and at %.6g the search could not be sure", ErrUnsure, s.samples[index].At)
	}
	closest := slices.MinFunc(s.samples, func(a, b Sample) int { return cmp.Compare(distance(a), distance(b)) })
	return &NoCrossingError{s.isAbove(closest), closest}
}

// bracketFrom finds the next change beyond a sample that is above the level.
func (s *Search) bracketFrom(from Sample, outwards float64) (above, other Sample, err error) {
	if from.Slope*outwards < 0 {
		err = s.followSlope(from)
	}
	for above = from; err == nil; above = other {
		var exists bool
		if other, exists = s.neighbour(above, outwards); !exists {
			other, err = s.sample(above.At + outwards*(s.High-s.Low)/surveySteps)
		}
		if err == nil && other.At == above.At {
			err = fmt.Errorf("%w, as one mode fades out and another grows from %.6g to the end of the range", ErrUnsure, from.At)
		} else if !s.isAbove(other) {
			break
		}
	}
	return above, other, err
}
