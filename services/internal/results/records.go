package results

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/rundir"
)

// chunkBytes is about how much of a binary file is in memory at once.
const chunkBytes = 1 << 18

// records is a binary file with a record of reals for each row.
type records struct {
	file      *os.File
	layout    *v1.SeriesLayout
	realBytes int
	// reals is the number in the file, and width the number in a record.
	reals, width int
}

// open opens the binary file that holds a quantity.
func (r *run) open(quantity string) (*records, error) {
	series, err := r.seriesOf(quantity)
	if err != nil {
		return nil, err
	}
	return openRecords(r.dir, series)
}

func openRecords(dir rundir.Dir, series *v1.SeriesLayout) (*records, error) {
	file, err := dir.Open(series.GetFile())
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	realBytes := int(series.GetRealBytes())
	return &records{file: file, layout: series, realBytes: realBytes, reals: max(int(info.Size())-int(series.GetFirstByte()), 0) / realBytes, width: widthOf(series)}, nil
}

func (r *records) Close() error { return r.file.Close() }

// count is the number of whole records.
func (r *records) count() int { return r.reals / r.width }

// scan calls visit with each record of a span, in order. The slice is reused.
func (r *records) scan(ctx context.Context, rows span, visit func(record []float64)) error {
	recordBytes := r.width * r.realBytes
	perChunk := min(max(chunkBytes/recordBytes, 1), rows.count())
	chunk := make([]byte, perChunk*recordBytes)
	record := make([]float64, r.width)
	for row := rows.first; row < rows.end; row += perChunk {
		if err := ctx.Err(); err != nil {
			return err
		}
		data := chunk[:min(perChunk, rows.end-row)*recordBytes]
		if err := r.readAt(data, row*r.width); err != nil {
			return err
		}
		for ; len(data) > 0; data = data[recordBytes:] {
			r.decode(data, record)
			visit(record)
		}
	}
	return nil
}

// complexes returns some consecutive complex numbers of one record.
func (r *records) complexes(row, first, count int) ([]complex128, error) {
	data := make([]byte, 2*count*r.realBytes)
	if err := r.readAt(data, row*r.width+2*first); err != nil {
		return nil, err
	}
	parts := make([]float64, 2*count)
	r.decode(data, parts)
	values := make([]complex128, count)
	for i := range values {
		values[i] = complex(parts[2*i], parts[2*i+1])
	}
	return values, nil
}

func (r *records) readAt(data []byte, firstReal int) error {
	_, err := r.file.ReadAt(data, int64(r.layout.GetFirstByte())+int64(firstReal*r.realBytes))
	if errors.Is(err, io.EOF) {
		return fmt.Errorf("%w: ask again", ErrTrimmed)
	}
	return err
}

func (r *records) decode(data []byte, values []float64) {
	if r.realBytes == 4 {
		for i := range values {
			values[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(data[4*i : 4*i+4])))
		}
		return
	}
	for i := range values {
		values[i] = math.Float64frombits(binary.LittleEndian.Uint64(data[8*i : 8*i+8]))
	}
}
