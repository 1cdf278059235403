package results

import (
	"context"
	"fmt"
	"io/fs"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/rundir"
)

// Raw is a run at one moment, and opens its files whole, for a reader that wants every number.
type Raw struct {
	*v1.RunLayout
	Times []float64

	run *run
}

// OpenRaw returns fs.ErrNotExist before a run's first row.
func (reader *Reader) OpenRaw(ctx context.Context, dir rundir.Dir) (*Raw, error) {
	r, err := reader.openRun(ctx, dir)
	if err != nil {
		return nil, err
	}
	if len(r.times) == 0 {
		return nil, fmt.Errorf("%s has no row: %w", rundir.TimesFile, fs.ErrNotExist)
	}
	return &Raw{RunLayout: r.RunLayout, Times: r.times, run: r}, nil
}

// IsChosen is false of a file whose quantities are to be read from another.
func (r *Raw) IsChosen(series *v1.SeriesLayout) bool {
	chosen, _ := r.run.seriesOf(series.GetQuantities()[0])
	return chosen == series
}

// Reals are a file's numbers, in its order.
type Reals interface {
	Len() int
	// ReadAt fills values, which must end within Len.
	ReadAt(values []float64, first int) error
	Close() error
}

// Open opens a file. Text that is not a number gives NaN.
func (r *Raw) Open(series *v1.SeriesLayout) (Reals, error) {
	if series.GetRealBytes() == 0 {
		values, err := readColumns(r.run.dir, series.GetFile(), widthOf(series))
		return List(values), err
	}
	file, err := openRecords(r.run.dir, series)
	if err != nil {
		return nil, err
	}
	return &binaryReals{records: file}, nil
}

// List is Reals in memory.
type List []float64

// Len implements Reals.
func (l List) Len() int { return len(l) }

// ReadAt implements Reals.
func (l List) ReadAt(values []float64, first int) error {
	copy(values, l[first:])
	return nil
}

// Close implements Reals.
func (List) Close() error { return nil }

type binaryReals struct {
	*records
	buffer []byte
}

func (b *binaryReals) Len() int { return b.reals }

func (b *binaryReals) ReadAt(values []float64, first int) error {
	if size := len(values) * b.realBytes; size > len(b.buffer) {
		b.buffer = make([]byte, size)
	}
	data := b.buffer[:len(values)*b.realBytes]
	if err := b.readAt(data, first); err != nil {
		return err
	}
	b.decode(data, values)
	return nil
}
