package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/scan"
	"larmor/services/internal/solver"
	"larmor/services/internal/threshold"
)

// The outcomes of a search for a threshold.
const (
	crossingFound  = "found"
	noCrossing     = "no_crossing"
	crossingUnsure = "unsure"
)

var statusOfThreshold = map[string]int{crossingFound: statusOK, noCrossing: statusFailed, crossingUnsure: statusNumerical}

func describeSample(sample threshold.Sample) string {
	switch {
	case sample.HasMode:
		return fmt.Sprintf("gamma = %.5f cs/a, with slope %.4g", sample.Growth, sample.Slope)
	case sample.IsStable && sample.Growth > 0:
		return fmt.Sprintf("nothing grows faster than %.2g cs/a, though a weak mode has %.2g", sample.Floor, sample.Growth)
	case sample.IsStable:
		return fmt.Sprintf("stable, with nothing that grows faster than %.2g cs/a", sample.Floor)
	default:
		return "the search cannot be sure of the fastest mode"
	}
}

// addWarnings also qualifies the answer's first line, for a reader who has nothing but the answer.
func addWarnings(r *v1.ThresholdReport, solved []*v1.ScanPoint) {
	if r.Warnings = warningKindsOf(solved...); len(r.Warnings) > 0 {
		names := strings.Join(namesOfWarnings(r.Warnings...), ", ")
		r.Answer = slices.Insert(r.Answer, 1, "in doubt: its solves have warnings ("+names+"), and no uncertainty here includes the grid's error")
	}
}

// reportOf is for a search that came to an end of its own, with or without a crossing.
func reportOf(search *threshold.Search, points *threshold.Points, found threshold.Crossing, err error) *v1.ThresholdReport {
	report := &v1.ThresholdReport{Version: 1, Keys: points.Keys, Level: search.Level, Range: []float64{search.Low, search.High}}
	keys := strings.Join(points.Keys, " = ")
	if none, ok := errors.AsType[*threshold.NoCrossingError](err); ok {
		side := map[bool]string{true: "above", false: "not above"}[none.IsAbove]
		report.Outcome = noCrossing
		report.Answer = []string{
			fmt.Sprintf("no threshold: gamma is %s %g cs/a at every value tried from %s = %.6g to %.6g", side, search.Level, keys, search.Low, search.High),
			fmt.Sprintf("at %.6g: %s", none.Closest.At, describeSample(none.Closest)),
		}
		return report
	} else if err != nil {
		report.Outcome, report.Answer = crossingUnsure, []string{err.Error(), "a higher --level may be found"}
		return report
	}

	nearest := points.Fastest(found.Nearest.At)
	mode := scan.LeadingMode(nearest.GetAnswer())
	report.Outcome, report.Threshold = crossingFound, &v1.Crossing{
		Value: found.Value, Uncertainty: found.Uncertainty, GrowsAbove: found.GrowsAbove, CheckedAt: found.Beyond.At,
		Point: nearest.GetLabel(), GrowthRate: mode.GetGrowthRate(), Frequency: mode.GetFrequency(), Slope: found.Nearest.Slope,
	}
	decimals := max(0, 1-int(math.Floor(math.Log10(found.Uncertainty))))
	side := map[bool]string{true: "above", false: "below"}[found.GrowsAbove]
	report.Answer = []string{
		fmt.Sprintf("threshold: %s = %.*f ± %.*f, with gamma over %g cs/a %s it", keys, decimals, found.Value, decimals, found.Uncertainty, search.Level, side),
		fmt.Sprintf("from the mode at %s: %s", nearest.GetLabel(), solver.DescribeMode(mode.GetFrequency(), mode.GetGrowthRate())),
		fmt.Sprintf("checked at %.6g: %s", found.Beyond.At, describeSample(found.Beyond)),
	}
	for _, key := range points.Keys {
		if local := scan.LocalValue(nearest.GetAnswer(), scan.ScaledKey(key)); local != nil && found.Nearest.At != 0 {
			unscaled := *local / found.Nearest.At
			report.Answer = append(report.Answer, fmt.Sprintf("the threshold is at %s = %.4g ± %.2g, where input.gacode has %.4g",
				gradientNames.Replace(scan.ScaledKey(key)), unscaled*found.Value, math.Abs(unscaled)*found.Uncertainty, unscaled))
		}
	}
	return report
}
