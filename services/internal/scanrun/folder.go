package scanrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/job"
	"larmor/services/internal/rundir"
	"larmor/services/internal/scan"
)

// ErrDeckChanged means that a directory holds the results of another deck.
var ErrDeckChanged = errors.New("the deck has changed")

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

// findStale returns the labels of the points that a scan of another deck has left in the directory. Unless
// they may be overwritten, it is an error if one has anything to lose.
func (r *Runner) findStale(ctx context.Context) (stale []string, err error) {
	entries, err := os.ReadDir(filepath.Join(r.Path, scan.PointsFolder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	recorded, _ := rundir.ReadDeck(filepath.Join(r.Path, scan.DeckFolder))
	if recorded != nil && len(scan.Changes(recorded, r.Deck)) == 0 {
		return nil, nil
	}
	labels := map[string]string{}
	saved, _ := scan.Load(r.Path)
	for _, point := range slices.Concat(saved.GetPoints(), r.Scan.GetPoints()) {
		labels[scan.FolderName(point.GetLabel())] = point.GetLabel()
	}
	for _, entry := range entries {
		label := cmp.Or(labels[entry.Name()], entry.Name())
		if !entry.IsDir() || !scan.IsLabel(label) {
			continue // it is the user's own, such as a copy of a point
		}
		dir, wanted := scan.PointDir(r.Path, label), scan.DeckOf(r.Deck, label)
		changes := []string{"its " + rundir.DeckFile + " cannot be read"}
		if old, err := rundir.ReadDeck(string(dir)); err == nil {
			changes = scan.Changes(old, wanted)
		}
		// If the scan's deck is as it was, then it is the point's that has been edited.
		if len(changes) > 0 && recorded != nil {
			changes = scan.Changes(scan.DeckOf(recorded, label), wanted)
		}
		if len(changes) == 0 {
			continue
		}
		if !r.Overwrite && r.isWorthKeeping(ctx, dir) {
			return nil, fmt.Errorf("%w since %s was run: %s", ErrDeckChanged, dir, scan.ListChanges(changes))
		}
		stale = append(stale, label)
	}
	return stale, nil
}

// isWorthKeeping is false for a point that failed before its first checkpoint, so that its deck can simply
// be mended. Its files are then set aside.
func (r *Runner) isWorthKeeping(ctx context.Context, dir rundir.Dir) bool {
	if summary, err := r.Solver.Summary(ctx, dir); err == nil && !job.IsAnswer(summary.GetOutcome()) && !job.IsInterruption(summary.GetOutcome()) {
		size, err := dir.Size(rundir.CheckpointFile)
		return size > 0 || err != nil
	}
	return dir.HasResults()
}

// writeDeck leaves no torn deck beside a point's results, which would look like a changed one.
func writeDeck(folder string, deck *v1.Deck) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	profiles := filepath.Join(folder, rundir.ProfilesFile)
	if deck.GetInputGacode() != "" {
		if err := scan.Replace(profiles, deck.GetInputGacode()); err != nil {
			return err
		}
	} else if err := os.Remove(profiles); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return scan.Replace(filepath.Join(folder, rundir.DeckFile), deck.GetInputCgyro())
}
