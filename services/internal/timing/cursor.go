package timing

import (
	"context"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/events"
	"larmor/services/internal/rundir"
)

// Cursor is a place in an events.jsonl. The zero value is its start.
type Cursor struct{ offset int64 }

// Entry is an event with its cost.
type Entry struct {
	*v1.Event
	// Batch is nil unless the event is of steps.
	Batch *Batch
}

// Advance calls visit once with each event that has been written since the last call. If it fails or
// the context ends, the next call goes on where this one stopped. A missing file has no events.
func (c *Cursor) Advance(ctx context.Context, dir rundir.Dir, visit func(*Entry)) error {
	for ctx.Err() == nil {
		read, next, err := events.ReadBlock(dir, c.offset)
		if err != nil || next == c.offset {
			return err
		}
		for _, event := range read {
			visit(&Entry{Event: event, Batch: batchFrom(event.GetSteps())})
		}
		c.offset = next
	}
	return ctx.Err()
}
