package results

import (
	"context"
	"errors"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/rundir"
)

// readFluxes is read for a result that comes from a range of one region's fluxes.
func readFluxes[Result any](dir rundir.Dir, region v1.FluxRegion, times *v1.TimeRange,
	fill func(*run, *fluxFile, *Result) error,
) (*Result, error) {
	if err := errors.Join(checkRegion(region), CheckRange(times)); err != nil {
		return nil, err
	}
	return read(dir, func(r *run, result *Result) error {
		file, err := r.openFluxes(region)
		if err != nil {
			return err
		}
		defer file.Close()
		return fill(r, file, result)
	})
}

// FluxHistory answers GetFluxHistory.
func FluxHistory(ctx context.Context, dir rundir.Dir, request *v1.GetFluxHistoryRequest) (*v1.FluxHistory, error) {
	points, err := pointsOf(request.GetMaxPoints())
	if err != nil {
		return nil, err
	}
	return readFluxes(dir, request.GetRegion(), request.GetRange(), func(r *run, file *fluxFile, history *v1.FluxHistory) error {
		rows := r.rowsIn(request.GetRange())
		history.Rows, history.Species, history.Region = r.describe(rows), r.species, file.region
		e := newEnvelope(r.times[rows.first:rows.end], file.series, points)
		err := file.scanTotals(ctx, rows, e.add)
		history.Time, history.Series = e.time, file.label(e.series)
		return err
	})
}

// FluxSpectra answers GetFluxSpectra.
func FluxSpectra(ctx context.Context, dir rundir.Dir, request *v1.GetFluxSpectraRequest) (*v1.FluxSpectra, error) {
	return readFluxes(dir, request.GetRegion(), request.GetWindow(), func(r *run, file *fluxFile, spectra *v1.FluxSpectra) error {
		rows := r.rowsToAverage(request.GetWindow())
		spectra.Rows, spectra.Species, spectra.Region = r.describe(rows), r.species, file.region
		if rows.count() == 0 {
			return nil
		}
		mean := make([]float64, file.width)
		times, row := r.times[rows.first:rows.end], 0
		err := file.scan(ctx, rows, func(record []float64) {
			weight := trapezoidWeight(times, row)
			row++
			for i, value := range record {
				mean[i] += weight * value
			}
		})
		series := make([][]float64, file.series)
		for i := range series {
			series[i] = make([]float64, r.nToroidal)
		}
		for i, value := range mean {
			series[i%file.series][i/(file.series*r.nField)] += finiteOrNaN(value)
		}
		spectra.Ky, spectra.Series = r.ky, file.label(series)
		return err
	})
}

// trapezoidWeight is the weight of row i in the time average over all the rows.
func trapezoidWeight(times []float64, i int) float64 {
	last := len(times) - 1
	if times[last] == times[0] {
		return 1 / float64(len(times))
	}
	return (times[min(i+1, last)] - times[max(i-1, 0)]) / (2 * (times[last] - times[0]))
}
