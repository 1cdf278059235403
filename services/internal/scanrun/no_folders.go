package scanrun

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/executor/turn"
	"larmor/services/internal/job"
	"larmor/services/internal/rundir"
	"larmor/services/internal/scan"
)

// temporaryMark is in a folder while a scan with NoFolders is running its point. No other folder is removed.
const temporaryMark = ".temporary"

// readAnswers refuses those of another deck, unless they may be overwritten.
func (r *Runner) readAnswers() (err error) {
	if r.answers, err = scan.ReadAnswers(r.Path, r.Deck); err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(r.Path, scan.AnswersFile)); err == nil || r.NoFolders {
		r.Scan.Version = scan.AnswersVersion
	}
	stale := r.answers.Stale()
	if len(stale) == 0 || r.Overwrite {
		return nil
	}
	changes := ""
	if recorded, err := rundir.ReadDeck(filepath.Join(r.Path, scan.DeckFolder)); err == nil {
		changes = scan.ListChanges(scan.Changes(scan.DeckOf(recorded, stale[0]), scan.DeckOf(r.Deck, stale[0])))
	}
	return fmt.Errorf("%w since %s was run: %s", ErrDeckChanged, scan.FolderName(stale[0]), cmp.Or(changes, scan.AnswersFile+" has it with another"))
}

// takeStoredAnswer is for a point whose folder has no final answer.
func (r *Runner) takeStoredAnswer(point *v1.ScanPoint, deck *v1.Deck) {
	if stored := r.answers.Of(point.GetLabel()); stored != nil && scan.IsFinal(stored, deck) {
		scan.AnswerWithoutFolder(point, stored)
	} else if point.GetAnswer() == nil {
		point.Answer = stored
	}
}

// mark is for a point that is about to run. A folder that has an answer was meant to be kept.
func (r *Runner) mark(dir rundir.Dir, found *v1.RunSummary) error {
	if !r.NoFolders {
		unmark(dir)
		return nil
	} else if job.IsAnswer(found.GetOutcome()) {
		return nil
	}
	return cmp.Or(os.MkdirAll(string(dir), 0o777), os.WriteFile(filepath.Join(string(dir), temporaryMark), nil, 0o666))
}

func unmark(dir rundir.Dir) {
	_ = os.Remove(filepath.Join(string(dir), temporaryMark)) // there is usually none
}

// putAway moves the answer of a point that has ended out of its temporary folder, and removes that. If
// anything goes wrong the folder stays, and is the point's record as in any scan.
func (r *Runner) putAway(point *v1.ScanPoint) {
	if !r.NoFolders || point.GetHasNoFolder() {
		return
	}
	dir := scan.PointDir(r.Path, point.GetLabel())
	if !scan.HasAnswer(point) || !isTemporary(dir) {
		unmark(dir) // what the user does there from now on is theirs
		return
	}
	release, err := dir.Hold()
	if err != nil {
		return
	}
	defer release()
	point.HasNoFolder = r.answers.Add(point) == nil && discardPoint(r.Path, point.GetLabel()) == nil
}

// isTemporary reports whether a folder is marked, and has only the files of one run.
func isTemporary(dir rundir.Dir) bool {
	entries, err := os.ReadDir(string(dir))
	own, outputErr := dir.Output()
	own = append(own, temporaryMark, rundir.DeckFile, rundir.ProfilesFile, rundir.LockFile)
	isMark := func(entry fs.DirEntry) bool { return entry.Name() == temporaryMark }
	isOthers := func(entry fs.DirEntry) bool {
		return !entry.Type().IsRegular() || (!slices.Contains(own, entry.Name()) && !strings.HasPrefix(entry.Name(), turn.Prefix))
	}
	return err == nil && outputErr == nil && slices.ContainsFunc(entries, isMark) && !slices.ContainsFunc(entries, isOthers)
}
