package results

import (
	"context"
	"errors"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/rundir"
)

// ZonalHistory answers GetZonalHistory.
func (reader *Reader) ZonalHistory(ctx context.Context, dir rundir.Dir, request *v1.GetZonalHistoryRequest) (*v1.ZonalHistory, error) {
	points, err := pointsOf(request.GetMaxPoints())
	if err := errors.Join(err, CheckRange(request.GetRange())); err != nil {
		return nil, err
	}
	return read(ctx, reader, dir, func(r *run, history *v1.ZonalHistory) error {
		if !r.GetZonalTest() {
			return nil
		}
		file, err := r.openFieldLine(v1.Field_FIELD_POTENTIAL)
		if err != nil {
			return err
		}
		defer file.Close()
		r.keepRows(file.count())
		rows := r.rowsIn(request.GetRange())
		if rows.count() == 0 {
			return nil
		}
		sumOverTheta := func(record []float64) (sum float64) {
			for theta := range len(r.GetTheta()) {
				sum += record[2*theta]
			}
			return sum
		}
		var first float64
		if err := file.scan(ctx, span{0, 1}, func(record []float64) { first = sumOverTheta(record) }); err != nil {
			return err
		}
		e := newEnvelope(r.times[rows.first:rows.end], 1, points)
		if err := file.scan(ctx, rows, func(record []float64) { e.add([]float64{sumOverTheta(record) / first}) }); err != nil {
			return err
		}
		history.Rows, history.Time, history.Potential = r.describe(rows), e.time, e.series[0]
		return nil
	})
}
