package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/events"
	"larmor/services/internal/results"
	"larmor/services/internal/rundir"
	"larmor/services/internal/solver"
)

const (
	// historyPoints leaves room to zoom, as a page cannot ask for more.
	historyPoints = 10_000
	// overviewPoints are for the histories that no answer comes from.
	overviewPoints = 1000
	// timingPoints is as in the dashboard.
	timingPoints = 300
	maxWarnings  = 20
)

// ErrNoRun means that no solver has written in a directory.
var ErrNoRun = errors.New("no run's output")

// ReadRun gathers what a page shows of a run, Larmor's or CGYRO's, which may still be going. A plot whose
// file is damaged is left out, with a warning.
func ReadRun(ctx context.Context, dir rundir.Dir, program solver.Program) (*v1.StoredRun, error) {
	return readRun(ctx, dir, program, 0)
}

// readRun gives the pictures of the fields this resolution, or the usual one for 0.
func readRun(ctx context.Context, dir rundir.Dir, program solver.Program, resolution uint32) (*v1.StoredRun, error) {
	files := results.NewReader(program.Layout)
	index, err := files.Index(ctx, dir, nil)
	if err != nil {
		return nil, err
	}
	summary, _, err := solver.ReadCurrentSummary(dir, int(index.GetRows().GetCount()))
	if err != nil {
		if summary, err = program.Summarize(ctx, dir); err != nil {
			return nil, err
		}
	}
	if index.GetRows().GetCount() == 0 && summary.GetSolver() == "" {
		if damage := Damage(summary); damage != "" {
			return nil, fmt.Errorf("%w: %s", results.ErrMalformed, damage)
		}
		return nil, ErrNoRun
	}

	r := &reader{results: files, dir: dir, resolution: resolution, run: &v1.StoredRun{Summary: summary, Index: index}}
	deck, err := rundir.ReadDeck(string(dir))
	r.run.Deck = deck.GetInputCgyro()
	r.note("the deck", err)
	r.run.InputChanges = inputChanges(ctx, dir, program)
	if summary.GetSolver() != "cgyro" {
		r.readEvents(ctx)
	}
	if summary.GetNonlinear() {
		r.readNonlinear(ctx)
	} else {
		r.readLinear(ctx)
	}
	r.run.ErrorHistory, err = files.ErrorHistory(ctx, dir, &v1.GetErrorHistoryRequest{MaxPoints: overviewPoints})
	r.note("the steps' errors", err)
	r.run.Geometry, err = files.Geometry(ctx, dir, nil)
	r.note("the geometry", err)
	return r.run, ctx.Err()
}

// Damage names the file that a summary found absent or unreadable, if any.
func Damage(summary *v1.RunSummary) string {
	for _, warning := range summary.GetWarnings() {
		if warning.GetCode() == "damaged_output" {
			return warning.GetMessage()
		}
	}
	return ""
}

// inputChanges returns how a run of the directory's present input would differ from its last rows. An
// input that the solver cannot read has none: the page still compares the deck's own lines.
func inputChanges(ctx context.Context, dir rundir.Dir, program solver.Program) []*v1.KeyChange {
	validation, err := program.Check(ctx, dir, solver.Target{Backend: v1.Backend_BACKEND_CPU})
	if err != nil {
		return nil
	}
	return validation.GetCourse().GetChanges()
}

type reader struct {
	results    *results.Reader
	dir        rundir.Dir
	resolution uint32
	run        *v1.StoredRun
}

// note turns the failure to read one part into a warning.
func (r *reader) note(part string, err error) {
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		warning := fmt.Sprintf("This report lacks %s: %v", part, err)
		r.run.Warnings = append(r.run.Warnings, strings.ToValidUTF8(warning, "\uFFFD"))
	}
}

func (r *reader) readLinear(ctx context.Context) {
	var err error
	if r.run.GetIndex().GetZonalTest() {
		r.run.ZonalHistory, err = r.results.ZonalHistory(ctx, r.dir, &v1.GetZonalHistoryRequest{MaxPoints: historyPoints})
		r.note("the potential", err)
	} else {
		r.run.FrequencyHistory, err = r.results.FrequencyHistory(ctx, r.dir, &v1.GetFrequencyHistoryRequest{MaxPoints: historyPoints})
		r.note("the frequencies", err)
	}
	r.run.Eigenfunction, err = r.results.Eigenfunction(ctx, r.dir, new(v1.GetEigenfunctionRequest))
	r.note("the eigenfunction", err)
	for mode := 1; r.run.GetSummary().GetModeSearch() != nil && mode < len(r.run.GetSummary().GetEigenvalues()); mode++ {
		further, err := r.results.Eigenfunction(ctx, r.dir, &v1.GetEigenfunctionRequest{Mode: uint32(mode)})
		if err != nil {
			r.note("the slower modes' eigenfunctions", err)
			return
		}
		r.run.FurtherEigenfunctions = append(r.run.FurtherEigenfunctions, further)
	}
}

func (r *reader) readNonlinear(ctx context.Context) {
	var err error
	r.run.FluxHistory, err = r.results.FluxHistory(ctx, r.dir, &v1.GetFluxHistoryRequest{MaxPoints: historyPoints})
	r.note("the fluxes", err)

	var window *v1.TimeRange
	if means := r.run.GetSummary().GetFluxes(); means != nil {
		window = &v1.TimeRange{Start: new(means.GetStartTime()), End: new(means.GetEndTime())}
	}
	stretches := r.run.GetSummary().GetStretches()
	r.run.FluxSpectra, err = r.results.FluxSpectra(ctx, r.dir, &v1.GetFluxSpectraRequest{Window: window}, stretches)
	r.note("the spectra", err)
	r.run.FluxProfile, err = r.results.FluxProfile(ctx, r.dir, &v1.GetFluxProfileRequest{Window: window}, stretches)
	r.note("the fluxes against the radius", err)
	if len(r.run.GetIndex().GetFields()) > 1 {
		r.run.FluxHistoryByField, err = r.results.FluxHistory(ctx, r.dir, &v1.GetFluxHistoryRequest{MaxPoints: overviewPoints, ByField: true})
		r.note("each field's fluxes", err)
	}

	for _, field := range r.run.GetIndex().GetSnapshotFields() {
		r.readTurbulence(ctx, field, window, stretches)
		request := &v1.GetFieldSnapshotRequest{Field: field, Resolution: r.resolution}
		whole, errWhole := r.results.FieldSnapshot(ctx, r.dir, request, stretches)
		request.Time, request.OmitZonal = new(whole.GetTime()), true
		eddies, errEddies := r.results.FieldSnapshot(ctx, r.dir, request, stretches)
		if err := errors.Join(errWhole, errEddies); err != nil {
			r.note("a picture of a field", err)
			continue
		}
		r.run.Snapshots = append(r.run.Snapshots, whole)
		r.run.SnapshotsWithoutZonal = append(r.run.SnapshotsWithoutZonal, eddies)
	}
}

func (r *reader) readTurbulence(ctx context.Context, field v1.Field, window *v1.TimeRange, stretches []*v1.Stretch) {
	history, errHistory := r.results.AmplitudeHistory(ctx, r.dir, &v1.GetAmplitudeHistoryRequest{Field: field, MaxPoints: overviewPoints}, stretches)
	spectrum, errSpectrum := r.results.FieldSpectrum(ctx, r.dir, &v1.GetFieldSpectrumRequest{Field: field, Window: window}, stretches)
	if err := cmp.Or(errHistory, errSpectrum); err != nil {
		r.note("a field's spectra", err)
		return
	}
	// An empty result names no field.
	history.Field, spectrum.Field = field, field
	r.run.AmplitudeHistories = append(r.run.AmplitudeHistories, history)
	r.run.FieldSpectra = append(r.run.FieldSpectra, spectrum)
}

// readEvents takes the timings, and the warnings of the latest attempt.
func (r *reader) readEvents(ctx context.Context) {
	var attempt uint32
	var warnings []string
	_, err := events.Scan(r.dir, 0, func(event *v1.Event) {
		if event.GetAttempt() != attempt {
			attempt, warnings = event.GetAttempt(), nil
		}
		if notice := event.GetNotice(); notice.GetWarning() && len(warnings) < maxWarnings {
			warnings = append(warnings, notice.GetMessage())
		}
	})
	r.run.Warnings = slices.Concat(warnings, r.run.GetWarnings())
	if err == nil {
		r.run.Timings, err = new(results.TimingCache).Timings(ctx, "", r.dir, &v1.GetTimingsRequest{MaxPoints: timingPoints})
	}
	r.note("the timings", err)
}
