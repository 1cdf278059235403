package results

import (
	"context"
	"errors"
	"slices"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/rundir"
)

// FrequencyHistory answers GetFrequencyHistory.
func (reader *Reader) FrequencyHistory(ctx context.Context, dir rundir.Dir, request *v1.GetFrequencyHistoryRequest) (*v1.FrequencyHistory, error) {
	points, err := pointsOf(request.GetMaxPoints())
	if err := errors.Join(err, CheckRange(request.GetRange())); err != nil {
		return nil, err
	}
	return read(ctx, reader, dir, func(r *run, history *v1.FrequencyHistory) error {
		table, err := r.openFrequencies()
		if err != nil {
			return err
		}
		defer table.Close()
		r.keepRows(table.count())
		rows := r.rowsIn(request.GetRange())
		if rows.count() == 0 {
			return nil
		}
		e := newEnvelope(r.times[rows.first:rows.end], 2*len(r.ky), points)
		var last []float64
		err = table.scan(ctx, rows, func(record []float64) {
			e.add(record)
			last = record
		})
		if err != nil {
			return err
		}
		history.Rows, history.Time = r.describe(rows), e.time
		for n, ky := range r.ky {
			history.Modes = append(history.Modes, &v1.ModeFrequency{
				Ky:             ky,
				Frequency:      e.series[2*n],
				GrowthRate:     e.series[2*n+1],
				LastFrequency:  finiteOrNaN(last[2*n]),
				LastGrowthRate: finiteOrNaN(last[2*n+1]),
			})
		}
		return nil
	})
}

// frequencyTable has a record of [n][ω, γ] for each row. Its methods are those of records.
type frequencyTable interface {
	count() int
	scan(ctx context.Context, rows span, visit func(record []float64)) error
	Close() error
}

func (r *run) openFrequencies() (frequencyTable, error) {
	series, err := r.seriesOf("frequency")
	if err != nil {
		return nil, err
	}
	if series.GetRealBytes() > 0 {
		return openRecords(r.dir, series)
	}
	values, err := readColumns(r.dir, series.GetFile(), widthOf(series))
	return singleMode(values), err
}

// singleMode is the frequencies of one mode, which are text.
type singleMode []float64

func (s singleMode) count() int { return len(s) / 2 }

func (s singleMode) scan(_ context.Context, rows span, visit func(record []float64)) error {
	for record := range slices.Chunk(s[2*rows.first:2*rows.end], 2) {
		visit(record)
	}
	return nil
}

func (singleMode) Close() error { return nil }
