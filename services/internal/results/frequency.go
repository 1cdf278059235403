package results

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/rundir"
)

// FrequencyHistory answers GetFrequencyHistory.
func FrequencyHistory(ctx context.Context, dir rundir.Dir, request *v1.GetFrequencyHistoryRequest) (*v1.FrequencyHistory, error) {
	points, err := pointsOf(request.GetMaxPoints())
	if err := errors.Join(err, CheckRange(request.GetRange())); err != nil {
		return nil, err
	}
	return read(dir, func(r *run, history *v1.FrequencyHistory) error {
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
		e := newEnvelope(r.times[rows.first:rows.end], 2*r.nToroidal, points)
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
	if r.nToroidal == 1 {
		values, err := readColumns(r.dir, "out.cgyro.freq", 2)
		if !errors.Is(err, fs.ErrNotExist) {
			return singleMode(values), err
		}
	}
	return r.openRecords("bin.cgyro.freq", 2*r.nToroidal)
}

// singleMode is out.cgyro.freq.
type singleMode []float64

func (s singleMode) count() int { return len(s) / 2 }

func (s singleMode) scan(_ context.Context, rows span, visit func(record []float64)) error {
	for record := range slices.Chunk(s[2*rows.first:2*rows.end], 2) {
		visit(record)
	}
	return nil
}

func (singleMode) Close() error { return nil }
