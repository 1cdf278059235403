package scheduler

import (
	"larmor/services/internal/job"
	"larmor/services/internal/results"
	"larmor/services/internal/rundir"
	"larmor/services/internal/solver"
)

// IsAnswerLate is true of a launch that has said it succeeded, while its summary or its last rows are
// not to be seen here. The solver writes those first, but another node's files arrive in any order.
func IsAnswerLate(dir rundir.Dir, launch job.Launch) bool {
	if !job.IsAnswer(launch.Outcome) {
		return false
	}
	rows, _ := results.CountRows(dir)
	summary, _, err := solver.ReadCurrentSummary(dir, rows)
	if err != nil || !job.IsAnswer(summary.GetOutcome()) {
		return true
	}
	// The message names the end time, so it tells this launch's summary from an earlier one's.
	return launch.HasStarted && summary.GetMessage() != launch.Message
}
