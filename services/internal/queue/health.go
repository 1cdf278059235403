package queue

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"larmor/services/internal/disk"
	"larmor/services/internal/rundir"
	"larmor/services/internal/store"
	"larmor/services/internal/wake"
)

// Ready returns why no job can be taken or started now, in words that name no path and no job.
func (q *Queue) Ready(ctx context.Context) error {
	err := q.Store.CheckRoom(ctx)
	if errors.Is(err, store.ErrLost) {
		return err
	}
	if err = describeDisk("the data folder", err); err == nil {
		err = describeDisk("the folder of runs", disk.CheckRoom(filepath.Join(q.Runs, stagingFolder)))
	}
	switch wasReady := !q.isHeldUp.Swap(err != nil); {
	case wasReady && err != nil:
		q.Log.Error("not ready", "reason", err)
	case !wasReady && err == nil:
		q.Log.Info("ready again")
		q.changed.Raise()
	}
	return err
}

func describeDisk(folder string, err error) error {
	switch {
	case err == nil:
		return nil
	case rundir.IsOutOfRoom(err):
		return fmt.Errorf("the disk of %s is full (%w), so no job is taken or started: delete jobs or other files to make room", folder, err)
	default:
		return fmt.Errorf("%s cannot be written (%s)", folder, err.Error())
	}
}

// tendStore rescues a lost database while it is still open, even if nobody calls.
func (q *Queue) tendStore(ctx context.Context) {
	for idle := wake.NewSignal(); !errors.Is(q.Store.Tend(ctx), store.ErrLost) && idle.Wait(ctx, time.Second); {
		continue
	}
}

// isNews is false for an error that has been logged once, and would be again at every try.
func isNews(ctx context.Context, err error) bool {
	return err != nil && ctx.Err() == nil && !errors.Is(err, store.ErrLost)
}
