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

// thresholdReport is what --json prints. docs/sensitivities.md describes it.
type thresholdReport struct {
	Version  int              `json:"version"`
	Keys     []string         `json:"keys"`
	Level    float64          `json:"level"`
	Range    [2]float64       `json:"range"`
	Outcome  string           `json:"outcome"`
	Crossing *thresholdFigure `json:"threshold,omitempty"`
	Answer   []string         `json:"answer"`
	Warnings []warningKind    `json:"warnings"`
	status   int
}

type thresholdFigure struct {
	Value       float64 `json:"value"`
	Uncertainty float64 `json:"uncertainty"`
	GrowsAbove  bool    `json:"growsAbove"`
	// Point is the label of the nearest solve with a mode, whose figures follow.
	Point      string  `json:"point"`
	GrowthRate float64 `json:"growthRate"`
	Frequency  float64 `json:"frequency"`
	Slope      float64 `json:"slope"`
	CheckedAt  float64 `json:"checkedAt"`
}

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
func (r *thresholdReport) addWarnings(solved []*v1.ScanPoint) {
	if r.Warnings = warningKindsOf(solved...); len(r.Warnings) > 0 {
		names := strings.Join(namesOfWarnings(r.Warnings...), ", ")
		r.Answer = slices.Insert(r.Answer, 1, "in doubt: its solves have warnings ("+names+"), and no uncertainty here includes the grid's error")
	}
}

// reportOf is for a search that came to an end of its own, with or without a crossing.
func reportOf(search *threshold.Search, points *threshold.Points, found threshold.Crossing, err error) thresholdReport {
	report := thresholdReport{Version: 1, Keys: points.Keys, Level: search.Level, Range: [2]float64{search.Low, search.High}}
	keys := strings.Join(points.Keys, " = ")
	if none, ok := errors.AsType[*threshold.NoCrossingError](err); ok {
		side := map[bool]string{true: "above", false: "not above"}[none.IsAbove]
		report.Outcome, report.status = "no_crossing", statusFailed
		report.Answer = []string{
			fmt.Sprintf("no threshold: gamma is %s %g cs/a at every value tried from %s = %.6g to %.6g", side, search.Level, keys, search.Low, search.High),
			fmt.Sprintf("at %.6g: %s", none.Closest.At, describeSample(none.Closest)),
		}
		return report
	} else if err != nil {
		report.Outcome, report.status, report.Answer = "unsure", statusNumerical, []string{err.Error(), "a higher --level may be found"}
		return report
	}

	nearest := points.Fastest(found.Nearest.At)
	mode := scan.LeadingMode(nearest.GetAnswer())
	report.Outcome, report.Crossing = "found", &thresholdFigure{
		found.Value, found.Uncertainty, found.GrowsAbove, nearest.GetLabel(), mode.GetGrowthRate(), mode.GetFrequency(), found.Nearest.Slope, found.Beyond.At,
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
			report.Answer = append(report.Answer, fmt.Sprintf("that is %s = %.4g ± %.2g, where input.gacode has %.4g",
				gradientNames.Replace(scan.ScaledKey(key)), unscaled*found.Value, math.Abs(unscaled)*found.Uncertainty, unscaled))
		}
	}
	return report
}
