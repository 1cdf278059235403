package scan

import (
	"cmp"
	"fmt"
	"slices"

	v1 "larmor/services/gen/larmor/v1"
)

// FailedError is for a point that was stopped, or failed in a way that tells nothing of its plasma.
type FailedError struct {
	Scan  *v1.Scan
	Point *v1.ScanPoint
}

func (e *FailedError) Error() string {
	return fmt.Sprintf("at %s: %s", e.Point.GetLabel(), cmp.Or(e.Point.GetMessage(), Status(e.Point)))
}

// RequireAnswers returns a FailedError if a point has no answer, unless its outcome is among those expected.
func RequireAnswers(ended *v1.Scan, expected ...v1.Outcome) error {
	for _, point := range ended.GetPoints() {
		if !HasAnswer(point) && !slices.Contains(expected, point.GetOutcome()) {
			return &FailedError{ended, point}
		}
	}
	return nil
}
