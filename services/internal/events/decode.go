package events

import (
	"bytes"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"google.golang.org/protobuf/types/known/timestamppb"

	v1 "larmor/services/gen/larmor/v1"
)

// mapping lets the JSON library fill the generated messages. A day's run logs some 300,000 batches of steps,
// over which protojson takes about three times as long.
var mapping = json.JoinOptions(
	json.MatchCaseInsensitiveNames(true), // which also passes over the underscores of their tags
	json.WithUnmarshalers(json.JoinUnmarshalers(
		json.UnmarshalFunc(func(text []byte, count *uint64) (err error) {
			*count, err = strconv.ParseUint(unquote(text), 10, 64)
			return err
		}),
		json.UnmarshalFunc(func(text []byte, outcome *v1.Outcome) error {
			*outcome = v1.Outcome(v1.Outcome_value[unquote(text)])
			return nil
		}),
	)),
)

func unquote(text []byte) string { return string(bytes.Trim(text, `"`)) }

// envelope is an Event without its oneof, which the library cannot fill. A test holds the two together.
type envelope struct {
	Version, Attempt uint32
	Sequence         uint64
	Time             *time.Time
	v1.Event_Started
	v1.Event_Resolved
	v1.Event_Steps
	v1.Event_Report
	v1.Event_Notice
	v1.Event_Checkpoint
	v1.Event_Finished
}

// decodeAll shares out the lines among the cores, if there are enough to be worth that.
func decodeAll(lines [][]byte) []*v1.Event {
	const leastShare = 256
	share := max(leastShare, 1+len(lines)/runtime.GOMAXPROCS(0))
	batch := make([]*v1.Event, len(lines))
	decodeFrom := func(first int) {
		for i := first; i < min(first+share, len(lines)); i++ {
			batch[i] = decode(lines[i])
		}
	}
	var workers sync.WaitGroup
	for first := share; first < len(lines); first += share {
		workers.Go(func() { decodeFrom(first) })
	}
	decodeFrom(0)
	workers.Wait()
	return slices.DeleteFunc(batch, func(event *v1.Event) bool { return event == nil })
}

// decode returns nil for a line that is not an event.
func decode(line []byte) *v1.Event {
	var read envelope
	if json.Unmarshal(line, &read, mapping) != nil || read.Version == 0 {
		return nil
	}
	event := &v1.Event{Version: read.Version, Attempt: read.Attempt, Sequence: read.Sequence}
	if read.Time != nil {
		event.Time = timestamppb.New(*read.Time)
	}
	switch {
	case read.Started != nil:
		event.Kind = &read.Event_Started
	case read.Resolved != nil:
		event.Kind = &read.Event_Resolved
	case read.Steps != nil:
		event.Kind = &read.Event_Steps
	case read.Report != nil:
		event.Kind = &read.Event_Report
	case read.Notice != nil:
		event.Kind = &read.Event_Notice
	case read.Checkpoint != nil:
		event.Kind = &read.Event_Checkpoint
	case read.Finished != nil:
		event.Kind = &read.Event_Finished
	}
	return event
}
