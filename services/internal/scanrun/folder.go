package scanrun

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"larmor/services/internal/job"
	"larmor/services/internal/rundir"
	"larmor/services/internal/scan"
	"larmor/services/internal/solver"
)

// Why a directory cannot take a scan.
var (
	ErrBusy        = errors.New("another scan is running there, or its points are still stopping")
	ErrDeckChanged = errors.New("the deck has changed")
)

// lockFolder makes the directory and takes its lock, for the solvers to inherit. It waits a little,
// because those of a scan that was just killed are writing their checkpoints.
func lockFolder(ctx context.Context, path string) (*os.File, error) {
	const patience, pause = 10 * time.Second, 20 * time.Millisecond
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(path, scan.LockFile), os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	// Any other error means a file system without locks, of which the solver warns.
	for began := time.Now(); errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK); time.Sleep(pause) {
		if ctx.Err() != nil || time.Since(began) > patience {
			file.Close()
			return nil, fmt.Errorf("%s: %w", path, ErrBusy)
		}
	}
	return file, nil
}

// discardIfEmpty removes a directory that was made for a scan which was then refused.
func discardIfEmpty(path string) {
	if entries, _ := os.ReadDir(path); len(entries) == 1 && os.Remove(filepath.Join(path, scan.LockFile)) == nil {
		_ = os.Remove(path) // an empty directory does no harm
	}
}

// discardPoint first moves the point away, so that a kill leaves no part of it to be taken for the whole.
func discardPoint(path, label string) error {
	trash := filepath.Join(path, ".discarded")
	if err := os.RemoveAll(trash); err != nil {
		return err
	}
	if err := os.Rename(string(scan.PointDir(path, label)), trash); err != nil {
		return err
	}
	return os.RemoveAll(trash)
}

// findStale returns the labels of the points in the directory that had another deck. Unless they may be
// overwritten, it is an error if one has anything to lose.
func (r *Runner) findStale() (stale []string, err error) {
	entries, err := os.ReadDir(filepath.Join(r.Path, scan.PointsFolder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		label := entry.Name()
		if !entry.IsDir() || !scan.IsLabel(label) {
			continue // it is the user's own, such as a copy of a point
		}
		dir := scan.PointDir(r.Path, label)
		changes := []string{"its " + rundir.DeckFile + " cannot be read"}
		if old, err := rundir.ReadDeck(string(dir)); err == nil {
			changes = scan.Changes(old, scan.DeckOf(r.Deck, label))
		}
		if len(changes) == 0 {
			continue
		}
		if !r.Overwrite && hasResults(dir) {
			return nil, fmt.Errorf("%w since %s was run: %s", ErrDeckChanged, dir, strings.Join(changes[:min(len(changes), 5)], "; "))
		}
		stale = append(stale, label)
	}
	return stale, nil
}

// hasResults is false for a point that failed before its first checkpoint, so that its deck can simply be mended.
func hasResults(dir rundir.Dir) bool {
	mayHold := func(name string) bool {
		size, err := dir.Size(name)
		return size > 0 || err != nil
	}
	if summary, err := solver.ReadSummary(dir); err == nil && !job.IsAnswer(summary.GetOutcome()) && !job.IsInterruption(summary.GetOutcome()) {
		return mayHold(rundir.CheckpointFile)
	}
	return mayHold(rundir.EventsFile) || mayHold(rundir.TimesFile)
}
