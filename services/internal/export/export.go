// Package export writes a run directory, Larmor's or CGYRO's, or a scan's answers as one NetCDF file.
// docs/export.md describes it.
package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"larmor/services/internal/export/netcdf"
	"larmor/services/internal/results"
	"larmor/services/internal/rundir"
	"larmor/services/internal/solver"
	"larmor/services/internal/version"
)

// formatVersion goes up when a variable changes its name, dimensions or meaning, but not for a new one.
const formatVersion = 1

// ErrNoRoom means that the file would not fit on its disk.
var ErrNoRoom = errors.New("not enough disk space")

// Options say what to export.
type Options struct {
	// Compact leaves out the fields, the moments and the distribution, which are nearly all of a large run.
	Compact bool
	// Solver says how to read the run's files, and works out its summary if that is not current.
	Solver solver.Program
	// Warn is told of data that is missing from the export.
	Warn func(message string)
}

// Write exports the run as it is now. It replaces the file at path only once the new one is whole.
// The error is fs.ErrNotExist if the run has no output.
func Write(ctx context.Context, dir rundir.Dir, path string, options Options) error {
	raw, err := results.NewReader(options.Solver.Layout).OpenRaw(ctx, dir)
	if err != nil {
		return err
	}
	contents := &contents{Raw: raw, dir: dir, Options: options}
	defer contents.close()
	contents.readAnswer(ctx)
	if err := contents.gather(); err != nil {
		return err
	}
	return contents.publish(ctx, path, contents.describe)
}

// publish writes the file beside path, and then moves it there. describe gives it its attributes.
func (s *dataset) publish(ctx context.Context, path string, describe func(global netcdf.Variable)) error {
	// A folder, so that the file gets the usual permissions and not those of a temporary one.
	staging, err := os.MkdirTemp(filepath.Dir(path), ".export-")
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no directory %s", filepath.Dir(path))
	} else if err != nil {
		return fmt.Errorf("cannot write in %s: %w", filepath.Dir(path), errors.Unwrap(err))
	}
	defer os.RemoveAll(staging)
	if err := checkRoom(staging, s.bytes()); err != nil {
		return err
	}
	// The library would take a path that looks like a URL for one.
	draft, err := filepath.Abs(filepath.Join(staging, "draft.nc"))
	if err != nil {
		return err
	}
	err = netcdf.Write(draft, func(file *netcdf.File) error {
		describe(file.Global())
		return s.write(ctx, file)
	})
	if err != nil {
		return cmp.Or(lackOfRoom(draft), err)
	}
	return os.Rename(draft, path)
}

// lackOfRoom tells whether a write failed at a limit that checkRoom cannot see, such as a quota.
func lackOfRoom(draft string) error {
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		_, err = file.Write(make([]byte, 1<<20))
		err = cmp.Or(err, file.Close())
	}
	if rundir.IsOutOfRoom(err) {
		return fmt.Errorf("%w: %w", ErrNoRoom, errors.Unwrap(err))
	}
	return nil
}

// checkRoom asks first, because the library reports a full disk only as "HDF error".
func checkRoom(folder string, needed float64) error {
	var disk unix.Statfs_t
	if unix.Statfs(folder, &disk) != nil || disk.Blocks == 0 {
		return nil //nolint:nilerr // some file systems do not say
	}
	if free := float64(disk.Bavail) * float64(disk.Bsize); needed > free {
		return fmt.Errorf("%w: the export takes %.0f MB, and %.0f are free", ErrNoRoom, needed/1e6, free/1e6)
	}
	return nil
}

func describeFormat(global netcdf.Variable, title, format string) {
	global.SetText("title", strings.ToValidUTF8(title, "?"))
	global.SetText("format", format)
	global.SetInteger("format_version", formatVersion)
	global.SetText("history", "Exported by larmor "+version.Number)
	global.SetText("normalisation", "a is the plasma's minor radius, m_D the deuteron's mass, c_s = sqrt(T_e/m_D), "+
		"B_unit = (q/r) dpsi/dr, rho_s = m_D c_s/(e B_unit) and rho = rho_s/a. Gamma_GB = rho^2 n_e c_s, "+
		"Q_GB = Gamma_GB T_e, Pi_GB = rho^2 n_e T_e a and S_GB = Q_GB/a. A linear run's fluxes are over its mean |phi|^2.")
}

func (c *contents) describe(global netcdf.Variable) {
	describeFormat(global, "Gyrokinetic simulation "+filepath.Base(string(c.dir)), "larmor-export")
	if deck, err := rundir.ReadDeck(string(c.dir)); err == nil {
		global.SetText("input_cgyro", deck.GetInputCgyro())
	}
	c.describeAnswer(global)
}

// isAbsent says whether a file failed to open because there is none, and warns if there is a link instead.
func (c *contents) isAbsent(name string, err error) bool {
	if !errors.Is(err, fs.ErrNotExist) {
		return false
	}
	if _, err := os.Lstat(filepath.Join(string(c.dir), name)); err == nil {
		c.Warn(name + " is not a plain file, and is left out")
	}
	return true
}
