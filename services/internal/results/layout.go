package results

import (
	"context"
	"fmt"
	"io/fs"
	"math/bits"
	"slices"
	"syscall"

	lru "github.com/hashicorp/golang-lru/v2"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/rundir"
)

const (
	// maxModes bounds the memory that a result takes.
	maxModes = 4096
	// A layout takes from 10 kB to some hundreds.
	maxCachedLayouts = 64
)

// Describer asks the solver for a run's layout.
type Describer func(context.Context, rundir.Dir) (*v1.RunLayout, error)

// Reader reads runs' results. It remembers the layouts of the last few, and is safe for concurrent use.
type Reader struct {
	describe Describer
	layouts  *lru.Cache[setup, *v1.RunLayout]
}

// NewReader returns a Reader that learns layouts from describe.
func NewReader(describe Describer) *Reader {
	layouts, _ := lru.New[setup, *v1.RunLayout](maxCachedLayouts) // only a size below 1 fails
	return &Reader{describe: describe, layouts: layouts}
}

// setup is what a layout is remembered by. Each start of a solver writes the set-up files anew.
type setup struct {
	dir   rundir.Dir
	files [2]fileIdentity
	// doublings is of the rows. The records of CGYRO's first few can be mistaken while it writes them.
	doublings int
}

// fileIdentity has the time of the last change, a renaming too, which no user can set.
type fileIdentity struct {
	inode   uint64
	size    int64
	changed syscall.Timespec
}

// setupOf fails, as dir.Open does, unless the set-up files are plain ones.
func setupOf(dir rundir.Dir, rows int) (setup, error) {
	found := setup{dir: dir, doublings: bits.Len(uint(rows))}
	for i, name := range []string{rundir.GridsFile, rundir.EquilibriumFile} {
		info, err := dir.Stat(name)
		if err != nil {
			return setup{}, err
		}
		stat := info.Sys().(*syscall.Stat_t)
		found.files[i] = fileIdentity{stat.Ino, stat.Size, stat.Ctim}
	}
	return found, nil
}

// layoutOf returns a layout that is shared, and must not be changed.
func (reader *Reader) layoutOf(ctx context.Context, dir rundir.Dir, rows int) (*v1.RunLayout, error) {
	before, err := setupOf(dir, rows)
	if err != nil {
		return nil, err
	}
	layout, isKnown := reader.layouts.Get(before)
	if !isKnown {
		if layout, err = reader.describe(ctx, dir); err != nil {
			return nil, err
		}
		// The solver follows links, so its answer counts only if no file gave way to another meanwhile.
		if after, _ := setupOf(dir, rows); after != before {
			return nil, fmt.Errorf("%w: ask again", ErrTrimmed)
		}
		reader.layouts.Add(before, layout)
	}
	if layout.GetDamage() != "" {
		return nil, fmt.Errorf("%w: %s", ErrMalformed, layout.GetDamage())
	}
	if modes := len(layout.GetKy()); modes > maxModes {
		return nil, fmt.Errorf("%w: %s gives N_TOROIDAL as %d, and the most is %d", ErrMalformed, rundir.GridsFile, modes, maxModes)
	}
	return layout, nil
}

// seriesOf returns the first file of a quantity that exists, or else the first that could.
func (r *run) seriesOf(quantity string) (*v1.SeriesLayout, error) {
	var candidates []*v1.SeriesLayout
	for _, series := range r.GetSeries() {
		if slices.Contains(series.GetQuantities(), quantity) {
			candidates = append(candidates, series)
		}
	}
	if len(candidates) == 0 {
		return nil, fs.ErrNotExist
	}
	exists := func(series *v1.SeriesLayout) bool {
		_, err := r.dir.Stat(series.GetFile())
		return err == nil
	}
	return candidates[max(slices.IndexFunc(candidates, exists), 0)], nil
}

// widthOf is the number of reals in a record.
func widthOf(series *v1.SeriesLayout) int {
	width := 1
	for _, axis := range series.GetAxes() {
		width *= int(axis.GetLength())
	}
	return width
}
