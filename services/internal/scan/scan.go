// Package scan defines a scan's points, their decks and states, its table and its directory. The
// service and `larmor scan` share it.
package scan

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/syntax"
)

// The versions of scan.json and of the directory that it describes. A scan has the first unless a label is
// too long to name its point's folder, or some points may have none, so that an earlier Larmor refuses only
// what it cannot read.
const (
	firstVersion      = 1
	longLabelsVersion = 2
	AnswersVersion    = 3
)

// Limits, within which a scan's values fit in one request to the service.
const (
	MaxPoints = 50_000
	maxAxes   = 50
)

// endKey is the key that --until replaces. Changing it changes no answer, only how far a run goes.
const endKey = "MAX_TIME"

var keyPattern = regexp.MustCompile(`^[A-Z][A-Z0-9_]{0,39}$`)

// InvalidError says what is wrong with a scan as it was asked for.
type InvalidError struct{ error }

// New returns a scan that has a waiting point for each combination of the axes' values. until is the
// end time that is to replace the deck's, if any. Its errors are InvalidErrors.
func New(axes []*v1.ScanAxis, until *float64) (*v1.Scan, error) {
	if len(axes) == 0 || len(axes) > maxAxes {
		return nil, &InvalidError{fmt.Errorf("a scan varies from 1 to %d keys, not %d", maxAxes, len(axes))}
	}
	scan := &v1.Scan{Version: firstVersion}
	for _, given := range axes {
		key := strings.ToUpper(strings.TrimSpace(given.GetKey()))
		if !keyPattern.MatchString(key) {
			return nil, &InvalidError{fmt.Errorf("%.60q is not a key of input.cgyro, such as KY", given.GetKey())}
		}
		axis := &v1.ScanAxis{Key: key, FollowsPrevious: given.GetFollowsPrevious()}
		var err error
		if axis.Values, err = valuesOf(given); err == nil {
			err = checkAxis(axis, scan.GetAxes(), until)
		}
		if err != nil {
			return nil, &InvalidError{fmt.Errorf("%s: %w", key, err)}
		}
		scan.Axes = append(scan.Axes, axis)
	}
	if err := addPoints(scan); err != nil {
		return nil, &InvalidError{err}
	}
	Tally(scan)
	return scan, nil
}

func valuesOf(axis *v1.ScanAxis) (values []float64, err error) {
	switch values = slices.Clone(axis.GetValues()); {
	case len(values) > 0 && axis.GetValuesText() != "":
		return nil, errors.New("give values or values_text, not both")
	case len(values) > MaxPoints:
		return nil, errTooMany
	case len(values) == 0 && strings.TrimSpace(axis.GetValuesText()) == "":
		return nil, errors.New("there are no values: give a list such as 0.1,0.2 or a range such as 0.1:1.0:10")
	case len(values) == 0:
		if values, err = parseValues(axis.GetValuesText()); err != nil {
			return nil, err
		}
	}
	for i, value := range values {
		if values[i] = rounded(value); math.IsNaN(value) || math.IsInf(values[i], 0) {
			return nil, fmt.Errorf("%g is not a finite number", value)
		}
	}
	return values, nil
}

func checkAxis(axis *v1.ScanAxis, earlier []*v1.ScanAxis, until *float64) error {
	switch {
	case slices.Contains(Keys(earlier), axis.GetKey()):
		return errors.New("it is varied twice")
	case axis.GetKey() == endKey && until != nil:
		return errors.New("it cannot be varied when an end time is given")
	case !axis.GetFollowsPrevious():
		return nil
	case len(earlier) == 0:
		return errors.New("it is the first key, so there is none for it to follow")
	}
	if leader := earlier[len(earlier)-1]; len(leader.GetValues()) != len(axis.GetValues()) {
		return fmt.Errorf("it has %d values, and must have the %d of %s, which it follows", len(axis.GetValues()), len(leader.GetValues()), leader.GetKey())
	}
	return nil
}

// addPoints makes one point of a combination that comes twice, as where two ranges meet.
func addPoints(scan *v1.Scan) error {
	total := 1
	for _, axis := range scan.GetAxes() {
		if !axis.GetFollowsPrevious() {
			total *= len(axis.GetValues())
		}
		if total > MaxPoints {
			return fmt.Errorf("%s: with it there are %d points, and %w", axis.GetKey(), total, errTooMany)
		}
	}
	isKnown := map[string]bool{}
	for number := range total {
		point, index, rest := &v1.ScanPoint{State: Waiting}, 0, number
		var settings []string
		for _, axis := range scan.GetAxes() {
			if count := len(axis.GetValues()); !axis.GetFollowsPrevious() {
				index, rest = rest%count, rest/count
			}
			point.Values = append(point.Values, axis.GetValues()[index])
			settings = append(settings, axis.GetKey()+"="+FormatValue(axis.GetValues()[index]))
		}
		// So that the order of the axes does not matter to a point.
		slices.Sort(settings)
		if point.Label = strings.Join(settings, ","); len(point.GetLabel()) > longestFolderName {
			scan.Version = longLabelsVersion
		}
		if !isKnown[point.GetLabel()] {
			isKnown[point.GetLabel()], scan.Points = true, append(scan.Points, point)
		}
	}
	return nil
}

// IsLabel reports whether New could have given a point this label.
func IsLabel(text string) bool {
	for setting := range strings.SplitSeq(text, ",") {
		key, spelling, _ := strings.Cut(setting, "=")
		if value, err := syntax.Number(spelling); err != nil || FormatValue(value) != spelling || !keyPattern.MatchString(key) {
			return false
		}
	}
	return true
}

// Keys returns those of the axes, in alphabetical order.
func Keys(axes []*v1.ScanAxis) []string {
	keys := make([]string, len(axes))
	for i, axis := range axes {
		keys[i] = axis.GetKey()
	}
	slices.Sort(keys)
	return keys
}
