package threshold

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/syntax"
)

// SetRange starts the search from the deck's value of the key, within a span such as "0.5:4" or else around that value.
func (s *Search) SetRange(schema *v1.ParameterSchema, deck *v1.Deck, key, span string) error {
	// The solver has the better complaint about a key that is unknown or not real, and makes it at the first value.
	index := slices.IndexFunc(schema.GetParameters(), func(parameter *v1.Parameter) bool { return parameter.GetKey() == key })
	if index < 0 || schema.GetParameters()[index].GetType() != "real" {
		s.Start, s.Low, s.High = 1, 1, 2
		return nil
	}
	parameter := schema.GetParameters()[index]
	s.Start = parameter.GetDefault()
	if text, isGiven := syntax.Values(deck.GetInputCgyro())[key]; isGiven {
		var err error
		if s.Start, err = syntax.Number(text); err != nil {
			return fmt.Errorf("%s in the deck: %w", key, err)
		}
	}
	if span == "" {
		return s.surround(parameter)
	}
	first, second, _ := strings.Cut(span, ":")
	one, err := syntax.Number(strings.TrimSpace(first))
	two, secondErr := syntax.Number(strings.TrimSpace(second))
	if cmp.Or(err, secondErr) != nil || one == two {
		return fmt.Errorf("%.60q is not a range, which is LOW:HIGH with two different numbers, as in %s=0.5:4", span, key)
	}
	s.Low, s.High = min(one, two), max(one, two)
	s.Start = min(max(s.Start, s.Low), s.High)
	return nil
}

func (s *Search) surround(parameter *v1.Parameter) error {
	if s.Start == 0 {
		return fmt.Errorf("%s is 0 in the deck, which gives no scale: give a range, as in %[1]s=0:1", parameter.GetKey())
	}
	s.Low, s.High = min(s.Start/10, 4*s.Start), max(s.Start/10, 4*s.Start)
	short := func(limit float64) float64 { return s.Start + 0.9*(limit-s.Start) }
	if limit := cmp.Or(parameter.Minimum, parameter.ExclusiveMinimum); limit != nil && s.Low <= *limit {
		s.Low = short(*limit)
	}
	if limit := cmp.Or(parameter.Maximum, parameter.ExclusiveMaximum); limit != nil && s.High >= *limit {
		s.High = short(*limit)
	}
	return nil
}
