package scheduler

import (
	"cmp"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/job"
)

const mostWarnings = 20

// Tally is the part of a record that events change. It runs ahead of the stored one.
type Tally struct {
	Offset    int64
	progress  *v1.Progress
	Launch    job.Launch
	failures  int
	startTime *timestamppb.Timestamp
}

// NewTally begins where the record stands.
func NewTally(record *job.Record) Tally {
	return Tally{
		Offset:    record.EventsOffset,
		progress:  cmp.Or(proto.CloneOf(record.GetProgress()), new(v1.Progress)),
		Launch:    record.Launch,
		failures:  record.Failures,
		startTime: record.GetStartTime(),
	}
}

// CopyTo brings the record up to date.
func (t *Tally) CopyTo(record *job.Record) {
	record.EventsOffset, record.Launch, record.Failures = t.Offset, t.Launch, t.failures
	record.Progress, record.StartTime = proto.CloneOf(t.progress), t.startTime
}

func (t *Tally) hasOutcome() bool { return t.Launch.Outcome != v1.Outcome_OUTCOME_UNSPECIFIED }

// Add takes in the next event. The caller moves Offset.
func (t *Tally) Add(event *v1.Event) {
	progress := t.progress
	if event.GetAttempt() != t.Launch.Attempt {
		t.Launch.Attempt, t.Launch.Outcome, t.Launch.Message = event.GetAttempt(), v1.Outcome_OUTCOME_UNSPECIFIED, ""
		progress.Warnings = nil
	}
	switch kind := event.GetKind().(type) {
	case *v1.Event_Started:
		t.Launch.HasStarted, t.startTime = true, cmp.Or(t.startTime, event.GetTime())
		progress.Started, progress.SimulatedTime = kind.Started, kind.Started.GetStartTime()
		progress.Step = progress.GetCheckpoint().GetStep()
	case *v1.Event_Steps:
		steps := kind.Steps
		count := max(steps.GetCount(), 1)
		progress.Step, progress.SimulatedTime = steps.GetFirstStep()+count-1, steps.GetSimulatedTime()
		progress.StepSeconds, progress.RemainingSeconds = steps.GetSeconds()/float64(count), steps.GetRemainingSeconds()
		progress.PeakMemoryBytes = steps.GetPeakMemoryBytes()
	case *v1.Event_Report:
		progress.Report = kind.Report
		// A solver that fails may not write the batch of steps that led here.
		if kind.Report.GetStep() > progress.GetStep() {
			progress.Step, progress.SimulatedTime = kind.Report.GetStep(), kind.Report.GetSimulatedTime()
		}
	case *v1.Event_Checkpoint:
		if kind.Checkpoint.GetStep() > progress.GetCheckpoint().GetStep() {
			t.failures = 0
		}
		progress.Checkpoint = kind.Checkpoint
	case *v1.Event_Notice:
		if kind.Notice.GetWarning() && len(progress.GetWarnings()) < mostWarnings {
			progress.Warnings = append(progress.Warnings, kind.Notice.GetMessage())
		}
	case *v1.Event_Finished:
		t.Launch.Outcome, t.Launch.Message = kind.Finished.GetOutcome(), kind.Finished.GetMessage()
		progress.Summary = cmp.Or(kind.Finished.GetSummary(), progress.GetSummary())
	}
}
