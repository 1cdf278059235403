// Package download puts a fetched copy of a run or a scan in a user's directory, which then holds that
// one alone. Results that it would replace, and that the copy does not have, move to a sub-folder.
package download

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"larmor/services/internal/rundir"
	"larmor/services/internal/solver"
)

// ReplacedPrefix begins the names of those sub-folders. A job may have "earlier-" ones of its own.
const ReplacedPrefix = "replaced-"

// InTheWayError says what a download would change if it were forced.
type InTheWayError struct{ error }

// ErrBusy means that another download is writing in a directory.
var ErrBusy = errors.New("another download is writing there")

// Place is a directory that is receiving a run. Close it.
type Place struct {
	target, staging rundir.Dir
	// names are those of the files that have been fetched.
	names []string
	lock  *flock.Flock
}

// Open makes the directory at path if need be, and a hidden one in it for the files to be fetched to.
func Open(path string) (*Place, error) {
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, err
	}
	target, err := rundir.Resolve(path)
	if err != nil {
		return nil, err
	}
	place := &Place{target: target, staging: rundir.Dir(filepath.Join(string(target), ".download"))}
	place.lock = flock.New(string(target), flock.SetFlag(os.O_RDONLY))
	// An error means a file system that cannot lock a directory.
	if isFree, err := place.lock.TryLock(); err == nil && !isFree {
		return nil, fmt.Errorf("%s: %w", path, ErrBusy)
	}
	// A download that was killed has left its files.
	if err := errors.Join(place.staging.Remove(), os.Mkdir(string(place.staging), 0o777)); err != nil {
		place.lock.Close()
		return nil, err
	}
	return place, nil
}

// Close removes whatever has not been put in place.
func (p *Place) Close() {
	_ = p.staging.Remove() // the next download does, if this cannot
	p.lock.Close()
}

// Add has fetch write one of the run's files at a path, which is not yet its own.
func (p *Place) Add(name string, fetch func(path string) error) error {
	if err := rundir.CheckFileName(name); err != nil {
		return fmt.Errorf("the service listed a bad file: %w", err)
	}
	if err := os.MkdirAll(filepath.Dir(p.staged(name)), 0o777); err != nil {
		return err
	}
	if err := fetch(p.staged(name)); err != nil {
		_ = os.Remove(p.staged(name)) // it may not have been made
		return err
	}
	p.names = append(p.names, name)
	return nil
}

func (p *Place) staged(name string) string { return filepath.Join(string(p.staging), name) }
func (p *Place) placed(name string) string { return filepath.Join(string(p.target), name) }

// Commit puts the fetched files in place. Unless forced it only adds files, or returns an InTheWayError.
// It returns the sub-folder to which it moved another run, if it did.
func (p *Place) Commit(force bool) (aside string, err error) {
	release, err := p.target.Hold()
	if err != nil {
		return "", err
	}
	defer release()
	leftovers, err := p.leftovers()
	if err != nil {
		return "", err
	}
	differing := slices.IndexFunc(p.names, func(name string) bool { return differs(p.placed(name), p.staged(name)) })
	isInTheWay := differing >= 0 || len(leftovers) > 0
	isAnotherRun := isInTheWay && p.target.HasResults() && !p.isEarlierCopy(leftovers)
	switch {
	case !isInTheWay:
	case isAnotherRun && !force:
		return "", &InTheWayError{fmt.Errorf("%s holds results that the job does not have: name another directory, or give --force to move them to a sub-folder", p.target)}
	case differing >= 0 && !force:
		return "", &InTheWayError{fmt.Errorf("%s is there already, and differs from the job's: name another directory, or give --force", p.placed(p.names[differing]))}
	case !force:
		return "", &InTheWayError{fmt.Errorf("%s is there, and is not the job's: name another directory, or give --force", p.placed(leftovers[0]))}
	case isAnotherRun:
		aside, err = p.target.SetAside(ReplacedPrefix)
	default:
		err = p.remove(leftovers)
	}
	if err != nil {
		return "", err
	}
	return aside, p.moveIn()
}

// leftovers are the solvers' files and folders that the directory has, and the fetched run does not.
func (p *Place) leftovers() ([]string, error) {
	output, err := p.target.Output()
	return slices.DeleteFunc(output, func(name string) bool { return exists(p.staged(name)) }), err
}

// isEarlierCopy reports whether the directory holds the same job, and no row that it lacks. Events tell
// which job it is, since they bear the time of day.
func (p *Place) isEarlierCopy(leftovers []string) bool {
	eventBytes, _ := p.target.Size(rundir.EventsFile)
	hasOwnFolder := slices.ContainsFunc(leftovers, func(name string) bool {
		info, err := os.Lstat(p.placed(name))
		return err != nil || info.IsDir()
	})
	return eventBytes > 0 && !hasOwnFolder && !solver.WasCGYROLast(p.target) &&
		begins(p.staged(rundir.EventsFile), p.placed(rundir.EventsFile)) && begins(p.staged(rundir.TimesFile), p.placed(rundir.TimesFile))
}

func (p *Place) remove(leftovers []string) error {
	for _, name := range slices.Concat(rundir.Vouchers(), leftovers) {
		if err := os.Remove(p.placed(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (p *Place) moveIn() error {
	vouchers := rundir.Vouchers()
	slices.Reverse(vouchers)
	slices.SortStableFunc(p.names, func(a, b string) int { return slices.Index(vouchers, a) - slices.Index(vouchers, b) })
	for _, name := range p.names {
		// A new file of that name would not be the one that is locked.
		if name == rundir.LockFile && exists(p.placed(name)) {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(p.placed(name)), 0o777); err != nil {
			return err
		}
		if err := os.Rename(p.staged(name), p.placed(name)); err != nil {
			return err
		}
	}
	return nil
}
