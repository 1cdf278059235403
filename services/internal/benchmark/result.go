package benchmark

import (
	"fmt"
	"math"
	"slices"
)

// FormatVersion is that of a Result's JSON.
const FormatVersion = 1

// Result is what one row of the suite found.
type Result struct {
	Version int    `json:"version"`
	Name    string `json:"name"`
	Title   string `json:"title"`
	// Skipped says why this machine cannot run the row, and Failure what went wrong with it.
	Skipped string   `json:"skipped,omitempty"`
	Failure string   `json:"failure,omitempty"`
	Figures []Figure `json:"figures,omitempty"`
	Runs    []*Run   `json:"runs,omitempty"`
}

// Figure is a number that a row is run for. Scripts find it by its key, and people read its label.
type Figure struct {
	Key   string  `json:"key"`
	Label string  `json:"label"`
	Value float64 `json:"value"`
	Unit  string  `json:"unit,omitempty"`
}

// Run is one launch of Larmor's solver or of CGYRO.
type Run struct {
	Label   string `json:"label"`
	Failure string `json:"failure,omitempty"`
	Backend string `json:"backend,omitempty"`
	Device  string `json:"device,omitempty"`
	// Points counts the values in one copy of the distribution.
	Points float64 `json:"points,omitempty"`
	Steps  int     `json:"steps,omitempty"`
	// TimedSteps are the last of them, of which StepSeconds is the mean.
	TimedSteps      int     `json:"timedSteps,omitempty"`
	SubstepsPerStep float64 `json:"substepsPerStep,omitempty"`
	StepSeconds     float64 `json:"stepSeconds,omitempty"`
	SetupSeconds    float64 `json:"setupSeconds,omitempty"`
	WallSeconds     float64 `json:"wallSeconds,omitempty"`
	// DeviceBytes is the peak of the fullest rank, as the solver reports it.
	DeviceBytes float64 `json:"deviceBytes,omitempty"`
	// HostBytes is the sum of the peak resident memory of every process, the launcher too.
	HostBytes float64 `json:"hostBytes,omitempty"`
	// Checksums are the rows of out.cgyro.prec, up to maxChecksums.
	Checksums []float64 `json:"checksums,omitempty"`
	Phases    []Phase   `json:"phases,omitempty"`
}

const (
	maxChecksums = 5
	gibibyte     = 1 << 30
)

func (r *Result) add(key, label string, value float64, unit string) {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		r.Failure = label + " is not a number"
		return
	}
	r.Figures = append(r.Figures, Figure{key, label, value, unit})
}

// compare adds the relative difference of an answer from the right one, and fails the row beyond the tolerance.
func (r *Result) compare(key, what string, found, right, tolerance float64) {
	difference := math.Abs(found/right - 1)
	r.add(key, "relative difference from "+what, difference, "")
	if difference > tolerance {
		r.Failure = fmt.Sprintf("%.12g differs from %s, %.12g, by more than %g of it", found, what, right, tolerance)
	}
}

// Value returns a figure by its key, or 0 if there is none.
func (r *Result) Value(key string) float64 {
	if index := slices.IndexFunc(r.Figures, func(figure Figure) bool { return figure.Key == key }); index >= 0 {
		return r.Figures[index].Value
	}
	return 0
}
