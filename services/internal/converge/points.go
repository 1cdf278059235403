package converge

import (
	"errors"
	"fmt"
	"slices"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/scan"
)

// A study's runs are the points of a scan.

// gridFailures are the outcomes that a grid may be to blame for. Such a run only ends that grid's ladder.
var gridFailures = []v1.Outcome{v1.Outcome_OUTCOME_NUMERICAL_FAILURE, v1.Outcome_OUTCOME_BAD_INPUT, v1.Outcome_OUTCOME_NO_RESOURCES}

// DeckToVary returns the deck of that scan. A silent run keeps no frequencies of several modes, and no
// fluxes of the box's centre.
func (s *Study) DeckToVary(deck *v1.Deck) *v1.Deck {
	if s.Deck["SILENT_FLAG"] == 0 {
		return deck
	}
	return scan.Set(deck, "SILENT_FLAG=0")
}

// AxesOf makes a point of each version of the deck.
func AxesOf(versions ...Settings) (axes []*v1.ScanAxis) {
	for _, key := range versions[0].Keys() {
		axis := &v1.ScanAxis{Key: key, FollowsPrevious: len(axes) > 0}
		for _, settings := range versions {
			axis.Values = append(axis.Values, settings[key])
		}
		axes = append(axes, axis)
	}
	return axes
}

// SettingsOf is the inverse of AxesOf.
func SettingsOf(axes []*v1.ScanAxis, point *v1.ScanPoint) Settings {
	settings := Settings{}
	for i, axis := range axes {
		settings[axis.GetKey()] = point.GetValues()[i]
	}
	return settings
}

// Label is that of the point that has these settings.
func (s Settings) Label() string {
	made, _ := scan.New(AxesOf(s), nil) // the grids are finite numbers
	return made.GetPoints()[0].GetLabel()
}

// AnswersOf is for a round whose points have all ended. The first is the deck's own.
func AnswersOf(round *v1.Scan) (answers []Answer, _ error) {
	for _, point := range round.GetPoints() {
		answers = append(answers, AnswerOf(point))
	}
	if !scan.HasAnswer(round.GetPoints()[0]) {
		return nil, fmt.Errorf("the deck's own grids give no answer: %s", answers[0].Failure)
	}
	if err := scan.RequireAnswers(round, gridFailures...); err != nil {
		return nil, err
	}
	return answers, nil
}

var errRoundIsNew = errors.New("the round has not been run")

// Replay is Run for a caller that does not wait. It takes the answers of points that have ended, and returns
// either the result or the versions of the deck that must be run next.
func (s *Study) Replay(points []*v1.ScanPoint) (result *Result, next []Settings, err error) {
	s.Solve = func(round []Settings) ([]Answer, error) {
		var ended []*v1.ScanPoint
		for _, settings := range round {
			label := settings.Label()
			if i := slices.IndexFunc(points, func(point *v1.ScanPoint) bool { return point.GetLabel() == label }); i >= 0 {
				ended = append(ended, points[i])
			} else {
				next = append(next, settings)
			}
		}
		if len(next) > 0 {
			return nil, errRoundIsNew
		}
		return AnswersOf(&v1.Scan{Points: ended})
	}
	if result, err = s.Run(); errors.Is(err, errRoundIsNew) {
		return nil, next, nil
	}
	return result, nil, err
}
