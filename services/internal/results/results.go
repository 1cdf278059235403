// Package results reads the output files of a run directory, Larmor's or CGYRO's, into the bounded
// messages of ResultService. docs/files.md gives the files' layouts.
//
// A solver may be appending to the files, or trimming them to a checkpoint, at any moment. A result
// covers the rows that are whole both in out.cgyro.time and in its own file, and is empty if there are none.
package results

import (
	"errors"
	"io/fs"

	"larmor/services/internal/rundir"
)

var (
	// ErrInvalidRequest means that a request makes no sense for any run.
	ErrInvalidRequest = errors.New("invalid request")
	// ErrMalformed means that a file is not in CGYRO's format.
	ErrMalformed = errors.New("malformed output")
	// ErrTooLarge means that a run is beyond a limit of this package.
	ErrTooLarge = errors.New("output too large")
	// ErrTrimmed means that a file became shorter while it was read. Asking again will do.
	ErrTrimmed = errors.New("the output is being trimmed to a checkpoint")
)

// run is a run directory's shape and times at one moment.
type run struct {
	dir rundir.Dir
	grid
	plasma
	// times has the rows of out.cgyro.time, and never decreases.
	times []float64
}

// read makes a result from the run as it is now, or returns an empty one before the first row.
func read[Result any](dir rundir.Dir, fill func(*run, *Result) error) (*Result, error) {
	result := new(Result)
	r, err := openRun(dir)
	if err == nil && len(r.times) > 0 {
		err = fill(r, result)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return new(Result), nil
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

func openRun(dir rundir.Dir) (*run, error) {
	// The times come first: once there is one, the files written at set-up are whole.
	times, err := readColumns(dir, rundir.TimesFile, 1)
	if err != nil || len(times) == 0 {
		return &run{}, err
	}
	// A row that the solver padded has a time of 0, and a damaged one NaN.
	latest := 0.0
	for i, t := range times {
		if t > latest {
			latest = t
		}
		times[i] = latest
	}
	r := &run{dir: dir, times: times}
	if r.grid, err = readGrid(dir); err != nil {
		return nil, err
	}
	if r.plasma, err = readPlasma(dir, &r.grid); err != nil {
		return nil, err
	}
	return r, nil
}
