package scan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/job"
	"larmor/services/internal/solver"
)

// The states of a point, whose meanings are in scan.proto.
const (
	Waiting     = v1.PointState_POINT_STATE_WAITING
	Running     = v1.PointState_POINT_STATE_RUNNING
	Converged   = v1.PointState_POINT_STATE_CONVERGED
	Unconverged = v1.PointState_POINT_STATE_UNCONVERGED
	Failed      = v1.PointState_POINT_STATE_FAILED
	Stopped     = v1.PointState_POINT_STATE_STOPPED
)

// PointStateName returns a point's state as a word, such as "converged".
func PointStateName(state v1.PointState) string {
	return strings.ToLower(strings.TrimPrefix(state.String(), "POINT_STATE_"))
}

// Status is PointStateName, but tells a point at which a search has found no growing mode.
func Status(point *v1.ScanPoint) string {
	if point.GetState() == Converged && hasNoGrowingMode(point.GetAnswer()) {
		return stable
	}
	return PointStateName(point.GetState())
}

const stable = "stable"

func hasNoGrowingMode(answer *v1.RunSummary) bool {
	return answer.GetModeSearch() != nil && len(answer.GetEigenvalues()) == 0
}

// StateName returns a scan's state as a word, such as "running".
func StateName(state v1.ScanState) string {
	return strings.ToLower(strings.TrimPrefix(state.String(), "SCAN_STATE_"))
}

// IsRunning reports whether any of the scan's points is waiting or under way.
func IsRunning(scan *v1.Scan) bool { return scan.GetState() == v1.ScanState_SCAN_STATE_RUNNING }

// HasAnswer reports whether the point has run to its end.
func HasAnswer(point *v1.ScanPoint) bool {
	return point.GetState() == Converged || point.GetState() == Unconverged
}

// IsFinal reports whether a run that left this summary has nothing more to do for the deck.
func IsFinal(summary *v1.RunSummary, deck *v1.Deck) bool {
	if lacksSensitivities(summary, deck) {
		return false
	}
	if summary.GetOutcome() == v1.Outcome_OUTCOME_COMPLETED {
		return max(summary.GetParameters()[endKey], summary.GetSimulatedTime()) >= EndOf(deck)
	}
	return job.IsAnswer(summary.GetOutcome())
}

// Answer gives a point the summary of a run that has succeeded.
func Answer(point *v1.ScanPoint, summary *v1.RunSummary) {
	point.State, point.Fraction, point.Outcome, point.Answer = Converged, 1, summary.GetOutcome(), solver.Brief(summary)
	if point.Message = doubt(summary); point.GetMessage() != "" {
		point.State = Unconverged
	} else if hasNoGrowingMode(summary) {
		point.Message = strings.TrimPrefix(strings.Join(summary.GetAnswer(), "; "), stable+": ")
	}
}

// doubt says why an answer is only provisional, if it is.
func doubt(summary *v1.RunSummary) string {
	end, modes := summary.GetSimulatedTime(), summary.GetEigenvalues()
	switch {
	case summary.GetOutcome() != v1.Outcome_OUTCOME_COMPLETED:
		return ""
	case summary.GetRows() == 0:
		return "it ended before its first row of output"
	case summary.GetNonlinear() && !summary.GetFluxes().GetEstimated():
		return fmt.Sprintf("no error estimate by t = %.6g: %s", end, summary.GetFluxes().GetReason())
	case summary.GetNonlinear() && summary.GetParameters()["FLUX_TOL"] > 0:
		return fmt.Sprintf("the energy flux had not met FLUX_TOL by t = %.6g", end)
	case slices.ContainsFunc(modes, func(mode *v1.ModeAnswer) bool { return !mode.GetConverged() }):
		return fmt.Sprintf("the frequency had not met FREQ_TOL by t = %.6g", end)
	default:
		return ""
	}
}

// Follow makes a point show how its job stands. A job that is nil has been deleted. One that is being
// extended, or whose extension was stopped, still has its last answer.
func Follow(point *v1.ScanPoint, found *v1.Job) {
	point.Job, point.Message, point.Outcome = found.GetName(), found.GetStateMessage(), found.GetOutcome()
	point.Fraction, point.Answer = found.GetProgress().GetFraction(), cmp.Or(found.GetAnswer(), found.GetLastAnswer())
	switch found.GetState() {
	case job.Queued, job.Starting:
		point.State = Waiting
	case job.Running, job.Suspending, job.Cancelling:
		point.State = Running
	case job.Suspended, job.Cancelled:
		point.State = Stopped
	case job.Failed:
		point.State = Failed
	case job.Succeeded:
		if point.State, point.Message = Failed, "its "+solver.SummaryFile+" could not be read"; found.GetAnswer() != nil {
			Answer(point, found.GetAnswer())
		}
	default:
		point.State, point.Message = Stopped, "its job was deleted"
	}
}

func counterOf(counts *v1.ScanCounts, state v1.PointState) *uint32 {
	switch state {
	case Waiting:
		return &counts.Waiting
	case Running:
		return &counts.Running
	case Converged:
		return &counts.Converged
	case Unconverged:
		return &counts.Unconverged
	case Failed:
		return &counts.Failed
	case Stopped:
		return &counts.Stopped
	default:
		return new(uint32)
	}
}

// Recount keeps the counts true when one point has changed its state, without a look at the others.
func Recount(scan *v1.Scan, from, to v1.PointState) {
	*counterOf(scan.GetCounts(), from)--
	*counterOf(scan.GetCounts(), to)++
}

// Tally sets the scan's counts and state from its points'.
func Tally(scan *v1.Scan) {
	scan.Counts = &v1.ScanCounts{Total: uint32(len(scan.GetPoints()))}
	for _, point := range scan.GetPoints() {
		*counterOf(scan.GetCounts(), point.GetState())++
	}
	switch counts := scan.GetCounts(); {
	case counts.GetWaiting()+counts.GetRunning() > 0:
		scan.State = v1.ScanState_SCAN_STATE_RUNNING
	case counts.GetStopped() > 0:
		scan.State = v1.ScanState_SCAN_STATE_STOPPED
	case counts.GetFailed() > 0:
		scan.State = v1.ScanState_SCAN_STATE_FAILED
	default:
		scan.State = v1.ScanState_SCAN_STATE_SUCCEEDED
	}
}
