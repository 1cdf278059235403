package rundir

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gofrs/flock"
)

// ErrInUse means that a solver is running in a directory.
var ErrInUse = errors.New("a solver is running there")

// outputName matches what either solver writes, and no copy of it that a user has renamed.
var outputName = regexp.MustCompile("^(" + strings.Join([]string{
	OutputPattern, SpareCheckpointPattern, StagedCheckpointPattern,
	regexp.QuoteMeta(EventsFile), regexp.QuoteMeta(SummaryFile), regexp.QuoteMeta(StretchesFile), regexp.QuoteMeta(LogFile),
}, "|") + ")$")

// Output returns the names of the files and folders that solvers have written in the directory.
func (d Dir) Output() (names []string, err error) {
	entries, err := d.entries("")
	for _, entry := range entries {
		if isEarlierFolder(entry) || (!entry.IsDir() && outputName.MatchString(entry.Name())) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// HasResults reports whether there may be rows or a checkpoint to lose.
func (d Dir) HasResults() bool {
	if earlier, err := d.ListEarlier(); err != nil || len(earlier) > 0 {
		return true
	}
	// A silent run's rows are among its events.
	return slices.ContainsFunc([]string{TimesFile, EventsFile, CheckpointFile}, func(name string) bool {
		size, err := d.Size(name)
		return size > 0 || err != nil
	})
}

// Hold keeps solvers out of a directory in which one has run, until release is called.
func (d Dir) Hold() (release func(), err error) {
	lock := flock.New(filepath.Join(string(d), LockFile), flock.SetFlag(os.O_RDWR))
	// An error means that there is no such file, or that the file system has no locks.
	if isFree, err := lock.TryLock(); err == nil && !isFree {
		return nil, fmt.Errorf("%s: %w", d, ErrInUse)
	}
	return func() { _ = lock.Close() }, nil
}

// SetAside moves the run, with its input and the export and report of it, to a new numbered sub-folder,
// whose path it returns. The user's other files stay, and so do folders that have this prefix.
func (d Dir) SetAside(prefix string) (string, error) {
	output, err := d.Output()
	if err != nil {
		return "", err
	}
	output = slices.DeleteFunc(output, func(name string) bool { return strings.HasPrefix(name, prefix) })
	return MoveAside(string(d), prefix, slices.Concat(Vouchers(), output, []string{ProfilesFile, ExportFile, ReportFile}))
}

// Vouchers are the files by which a directory passes for a run. Whoever replaces a run takes them away
// first, in this order, and puts the new ones in place last.
func Vouchers() []string { return []string{DeckFile, SummaryFile, TimesFile} }

// MoveAside moves those of the named entries of a folder that exist, in order, to a new sub-folder whose
// name is the prefix and the next number. It returns that sub-folder's path.
func MoveAside(folder, prefix string, names []string) (string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return "", err
	}
	last := 0
	for _, entry := range entries {
		if digits, ok := strings.CutPrefix(entry.Name(), prefix); ok {
			number, _ := strconv.ParseUint(digits, 10, 24)
			last = max(last, int(number))
		}
	}
	aside := filepath.Join(folder, fmt.Sprintf("%s%03d", prefix, last+1))
	if err := os.Mkdir(aside, 0o777); err != nil {
		return "", err
	}
	for _, name := range names {
		if err := os.Rename(filepath.Join(folder, name), filepath.Join(aside, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", fmt.Errorf("cannot move %s to %s: %w", name, aside, cmp.Or(errors.Unwrap(err), err))
		}
	}
	return aside, nil
}
