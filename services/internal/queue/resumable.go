package queue

import (
	"errors"
	"io/fs"

	"larmor/services/internal/executor"
	"larmor/services/internal/job"
	"larmor/services/internal/rundir"
)

// checkResumable refuses a job that has lost the files that it would go on from.
func (q *Queue) checkResumable(record *job.Record) error {
	id, remedy := record.GetId(), "put it back, or submit the deck again"
	if record.GetScan() != "" {
		remedy = "put it back, or delete this job, and resuming its scan will run the point from the start"
	}
	if q.isGone(id) {
		return executor.Refuse("the run directory of job %s, %s, is gone: %s", id, q.Directory(id), remedy)
	}
	dir, checkpoint := q.Directory(id), record.GetProgress().GetCheckpoint()
	if lacks(dir, rundir.DeckFile) {
		return executor.Refuse("the %s of job %s is gone: %s", rundir.DeckFile, id, remedy)
	}
	// A solver that is under way may be replacing its checkpoint. One that was killed while it renamed the
	// files finds it by the ready tag.
	if checkpoint == nil || !job.IsAtRest(record.GetState()) || !lacks(dir, rundir.ReadyTagFile) {
		return nil
	}
	for _, name := range []string{rundir.CheckpointFile, rundir.TagFile} {
		if lacks(dir, name) {
			return executor.Refuse("job %s cannot go on from t = %g, because its checkpoint's %s is gone: %s", id, checkpoint.GetSimulatedTime(), name, remedy)
		}
	}
	return nil
}

func lacks(dir rundir.Dir, name string) bool {
	file, err := dir.Open(name)
	if err == nil {
		file.Close()
	}
	return errors.Is(err, fs.ErrNotExist)
}

// whyFromTheStart is the message of a resumed job that has taken steps, but never wrote a checkpoint.
func whyFromTheStart(record *job.Record) string {
	if progress := record.GetProgress(); progress.GetCheckpoint() != nil || progress.GetStep() == 0 {
		return ""
	}
	return "it never wrote a checkpoint, so it starts again from t = 0"
}
