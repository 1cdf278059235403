package scan

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	v1 "larmor/services/gen/larmor/v1"
)

// requireEffect refuses a scan that would repeat one answer under each value of a key. The key need
// only act at one point, which may be outside those that have been checked.
func requireEffect(ctx context.Context, scan *v1.Scan, deck *v1.Deck, checked []verdict, plan Planner) error {
	var suspects []string
	for _, axis := range scan.GetAxes() {
		if values := axis.GetValues(); slices.Min(values) != slices.Max(values) {
			suspects = append(suspects, axis.GetKey())
		}
	}
	var reasons map[string]string
	weigh := func(validation *v1.Validation) {
		if validation.GetValid() {
			reasons = validation.GetInertKeys()
			suspects = slices.DeleteFunc(suspects, func(key string) bool { return reasons[key] == "" })
		}
	}
	isChecked := map[string]bool{}
	for _, found := range checked {
		isChecked[found.Point.GetLabel()] = true
		weigh(found.validation)
	}
	others := slices.DeleteFunc(slices.Clone(scan.GetPoints()), func(point *v1.ScanPoint) bool { return isChecked[point.GetLabel()] })
	for points := range slices.Chunk(others, runtime.GOMAXPROCS(0)) {
		if len(reasons) == 0 || len(suspects) == 0 {
			break
		}
		verdicts, err := judge(ctx, scan, deck, points, plan)
		if err != nil {
			return err
		}
		for _, found := range verdicts {
			weigh(found.validation)
		}
	}
	if len(reasons) == 0 || len(suspects) == 0 {
		return nil
	}
	return &InvalidError{fmt.Errorf("%s, so a scan over it would only repeat its answers: leave that key out", reasons[suspects[0]])}
}
