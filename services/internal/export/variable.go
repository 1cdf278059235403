package export

import (
	"context"
	"math"
	"slices"

	"larmor/services/internal/export/netcdf"
	"larmor/services/internal/results"
)

// blockValues is about how many numbers are in memory at once.
const blockValues = 1 << 18

// quantity names a variable.
type quantity struct{ name, unit, meaning string }

type dimension struct {
	name   string
	length int
}

// variable is an array and the source of its values.
type variable struct {
	quantity
	dimensions []dimension
	kind       netcdf.Type
	// labels are the values of a String.
	labels []string
	values results.Reals
}

func sizeOf(dimensions []dimension) float64 {
	size := 1.0
	for _, d := range dimensions {
		size *= float64(d.length)
	}
	return size
}

func (v *variable) bytes() float64 {
	if v.kind == netcdf.Float {
		return 4 * sizeOf(v.dimensions)
	}
	return 8 * sizeOf(v.dimensions)
}

// copyTo gives NaN for the values beyond the source's end.
func (v *variable) copyTo(ctx context.Context, target netcdf.Variable, file *netcdf.File) error {
	var doubles []float64
	var floats []float32
	for block := range blocksOf(v.dimensions, blockValues) {
		if err := ctx.Err(); err != nil {
			return err
		}
		doubles = slices.Grow(doubles[:0], block.size)[:block.size]
		present := min(max(v.values.Len()-block.first, 0), block.size)
		if present > 0 {
			if err := v.values.ReadAt(doubles[:present], block.first); err != nil {
				return err
			}
		}
		for i := present; i < block.size; i++ {
			doubles[i] = math.NaN()
		}
		if v.kind == netcdf.Float {
			floats = slices.Grow(floats[:0], block.size)[:block.size]
			for i, value := range doubles {
				floats[i] = float32(value)
			}
			netcdf.Put(target, block.start, block.count, floats)
		} else {
			netcdf.Put(target, block.start, block.count, doubles)
		}
		if file.Err() != nil {
			break
		}
	}
	return file.Err()
}

// block is a box in an array, whose values are consecutive.
type block struct {
	start, count []uintptr
	first, size  int
}

// blocksOf covers an array, in order, with blocks of at most this many values.
func blocksOf(dimensions []dimension, most int) func(yield func(block) bool) {
	// Dimensions after `cut` are whole in each block, and those before it are taken one index at a time.
	cut, inner := len(dimensions)-1, 1
	for cut > 0 && inner*dimensions[cut].length <= most {
		inner *= dimensions[cut].length
		cut--
	}
	return func(yield func(block) bool) {
		for first, total := 0, int(sizeOf(dimensions)); first < total; {
			b := block{start: make([]uintptr, len(dimensions)), count: make([]uintptr, len(dimensions)), first: first, size: 1}
			rest := first
			for i, d := range slices.Backward(dimensions) {
				start, count := rest%d.length, 1
				rest /= d.length
				if i > cut {
					count = d.length
				} else if i == cut {
					count = min(most/inner, d.length-start)
				}
				b.start[i], b.count[i] = uintptr(start), uintptr(count)
				b.size *= count
			}
			if !yield(b) {
				return
			}
			first += b.size
		}
	}
}

// truncated ends a source early.
type truncated struct {
	results.Reals
	length int
}

func (t truncated) Len() int { return t.length }

// interleaved is one of several arrays that a source holds as [outer][array][inner].
type interleaved struct {
	results.Reals
	index, arrays, inner int
}

func (s interleaved) Len() int { return s.Reals.Len() / (s.arrays * s.inner) * s.inner }

func (s interleaved) ReadAt(values []float64, first int) error {
	place := func(i int) int { return (i/s.inner*s.arrays+s.index)*s.inner + i%s.inner }
	begin := place(first)
	all := make([]float64, place(first+len(values)-1)+1-begin)
	if err := s.Reals.ReadAt(all, begin); err != nil {
		return err
	}
	for i := range values {
		values[i] = all[place(first+i)-begin]
	}
	return nil
}
