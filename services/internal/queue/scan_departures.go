package queue

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/job"
	"larmor/services/internal/scan"
	"larmor/services/internal/store"
)

// disownDepartures takes from a scan's points the jobs whose answers its deck would no longer give, as after
// a change of the solver's defaults. Those points then get new jobs, and the old ones keep their files.
func (q *Queue) disownDepartures(ctx context.Context, record *store.ScanRecord, jobs map[string]*v1.Job) error {
	examiner, standings := scan.NewExaminer(ctx, q.Solver), make([]scan.Standing, len(record.GetPoints()))
	checker := q.Solver.NewChecker()
	defer checker.Close()
	examiner.Checker = checker
	examinations, ctx := errgroup.WithContext(ctx)
	examinations.SetLimit(runtime.GOMAXPROCS(0))
	for i, point := range record.GetPoints() {
		if found := jobs[record.Jobs[point.GetLabel()]]; found.GetState() == job.Succeeded {
			examinations.Go(func() (err error) {
				standings[i], err = examiner.Examine(ctx, q.Directory(found.GetId()), scan.DeckOf(record.Deck, point.GetLabel()))
				return err
			})
		}
	}
	if err := examinations.Wait(); err != nil {
		return err
	}
	for i, point := range record.GetPoints() {
		if why := standings[i].Departure; why != "" {
			q.Log.Info("a scan's point starts again", "scan_id", record.GetId(), "job_id", record.Jobs[point.GetLabel()], "why", why)
			delete(record.Jobs, point.GetLabel())
		}
	}
	return nil
}
