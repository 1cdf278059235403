package scan

import (
	"context"
	"path/filepath"
	"sync"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/job"
	"larmor/services/internal/rundir"
	"larmor/services/internal/solver"
)

// Recover is Load for a reader of the answers. It takes from the points' directories what scan.json cannot
// vouch for: the points of a scan that was killed, and answers that Larmor 0.1 took on trust. Only then does
// it need the solver.
func Recover(ctx context.Context, path string, findSolver func() (solver.Program, error)) (*v1.Scan, error) {
	scan, err := Load(path)
	if err != nil {
		return nil, err
	}
	findExaminer := sync.OnceValues(func() (*Examiner, error) {
		program, err := findSolver()
		return NewExaminer(ctx, program), err
	})
	wasKilled := IsRunning(scan) && !isLocked(path)
	var answers *Answers
	if deck, err := rundir.ReadDeck(filepath.Join(path, DeckFolder)); wasKilled && err == nil {
		if answers, err = ReadAnswers(path, deck); err != nil {
			return nil, err
		}
	}
	for _, point := range scan.GetPoints() {
		dir := PointDir(path, point.GetLabel())
		wasCutShort := wasKilled && (point.GetState() == Waiting || point.GetState() == Running)
		if wasCutShort {
			point.State, point.Message = Stopped, ""
			if stored := answers.Of(point.GetLabel()); stored != nil && !dir.HasResults() {
				AnswerWithoutFolder(point, stored)
			}
		}
		if (!wasCutShort && !IsUnvouched(point.GetAnswer())) || !dir.HasResults() {
			continue
		}
		examiner, err := findExaminer()
		if err != nil {
			return nil, err
		}
		standing, err := examiner.Examine(ctx, dir, recordedDeckOf(path, point.GetLabel()))
		if err != nil {
			return nil, err
		}
		recoverPoint(point, standing)
	}
	Tally(scan)
	return scan, nil
}

// IsUnvouched reports whether an answer is from Larmor 0.1, which did not know what had made its rows.
func IsUnvouched(answer *v1.RunSummary) bool {
	return answer.GetRows() > 0 && len(answer.GetStretches()) == 0
}

// recordedDeckOf falls back on the point's own copy, where the directory has not recorded the scan's deck.
func recordedDeckOf(path, label string) *v1.Deck {
	deck, err := rundir.ReadDeck(filepath.Join(path, DeckFolder))
	if err != nil {
		deck, _ = rundir.ReadDeck(string(PointDir(path, label)))
	}
	return DeckOf(deck, label)
}

func recoverPoint(point *v1.ScanPoint, standing Standing) {
	stretches := standing.Summary.GetStretches()
	predatesChange := len(stretches) > 1 && point.GetAnswer().GetRows() <= stretches[0].GetRows()
	mayBeAnothers := len(stretches) > 1 || (len(stretches) == 1 && standing.Departure != "")
	switch {
	case standing.Departure == "" && job.IsAnswer(standing.Summary.GetOutcome()):
		Answer(point, standing.Summary)
	case IsUnvouched(point.GetAnswer()) && mayBeAnothers && !predatesChange:
		point.State, point.Answer, point.Outcome, point.Fraction = Stopped, nil, v1.Outcome_OUTCOME_UNSPECIFIED, 0
		point.Message = standing.Departure
	case point.GetState() == Stopped:
		point.Message = standing.Departure
	}
}
