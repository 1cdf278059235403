package results

import (
	"fmt"
	"math"
	"sort"

	v1 "larmor/services/gen/larmor/v1"
)

// span is the rows from first up to, and without, end.
type span struct{ first, end int }

func (s span) count() int { return s.end - s.first }

func checkTime(times ...float64) error {
	for _, t := range times {
		if math.IsNaN(t) {
			return fmt.Errorf("%w: a time is not a number", ErrInvalidRequest)
		}
	}
	return nil
}

// CheckRange returns ErrInvalidRequest for a range that is backwards or not numbers.
func CheckRange(wanted *v1.TimeRange) error {
	if wanted != nil && wanted.Start != nil && wanted.End != nil && wanted.GetEnd() < wanted.GetStart() {
		return fmt.Errorf("%w: the range ends at %g, before its start at %g", ErrInvalidRequest, wanted.GetEnd(), wanted.GetStart())
	}
	return checkTime(wanted.GetStart(), wanted.GetEnd())
}

// keepRows drops the times that a file has no record for, and says whether any are left.
func (r *run) keepRows(count int) bool {
	r.times = r.times[:min(count, len(r.times))]
	return len(r.times) > 0
}

// rowsIn returns the rows of a valid range.
func (r *run) rowsIn(wanted *v1.TimeRange) span {
	rows := span{0, len(r.times)}
	if wanted == nil {
		return rows
	}
	if wanted.Start != nil {
		rows.first = sort.SearchFloat64s(r.times, wanted.GetStart())
	}
	if wanted.End != nil {
		rows.end = sort.Search(len(r.times), func(i int) bool { return r.times[i] > wanted.GetEnd() })
	}
	return rows
}

// rowNearest returns the row nearest to a time, or the last if there is no time.
func (r *run) rowNearest(time *float64) int {
	last := len(r.times) - 1
	if time == nil || *time >= r.times[last] {
		return last
	}
	row := sort.SearchFloat64s(r.times, *time)
	if row > 0 && *time-r.times[row-1] < r.times[row]-*time {
		row--
	}
	return row
}

func (r *run) describe(rows span) *v1.RowSpan {
	if rows.count() == 0 {
		return nil
	}
	return &v1.RowSpan{
		Count:     uint32(rows.count()),
		StartTime: r.times[rows.first],
		EndTime:   r.times[rows.end-1],
	}
}
