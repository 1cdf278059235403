// Package job defines what the service knows of a job, and the states that it passes through.
package job

import (
	"crypto/rand"
	"fmt"
	"regexp"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	v1 "larmor/services/gen/larmor/v1"
)

// Record is a job with the bookkeeping that the API does not show.
type Record struct {
	*v1.Job
	// Order is its place in the queue: the lowest starts first.
	Order int64
	// NotBefore delays a retry.
	NotBefore time.Time
	// Failures counts the launches that were lost since the job last wrote a checkpoint.
	Failures int
	// Launch is its latest start.
	Launch Launch
	// EventsOffset is how much of events.jsonl its progress reflects.
	EventsOffset int64
}

// Launch is one start of a job by an executor.
type Launch struct {
	// Number counts from 1.
	Number int `json:"number"`
	// Instance tells an adopted job's runs apart, in place of Number.
	Instance string `json:"instance,omitempty"`
	// Until is the end time that the solver was given. The job's can be raised meanwhile.
	Until float64 `json:"until"`
	// GPUs are the devices that it holds on a local machine.
	GPUs []string `json:"gpus,omitempty"`
	// Pack is set if it shares its start with other jobs.
	Pack *Pack `json:"pack,omitempty"`
	// Attempt is that of the solver's latest event, or 0 if this launch has written none.
	Attempt uint32 `json:"attempt"`
	// HasStarted is whether its solver has begun to step.
	HasStarted bool `json:"hasStarted,omitempty"`
	// Outcome and Message are from that attempt's last event, once it has been written.
	Outcome v1.Outcome `json:"outcome,omitempty"`
	Message string     `json:"message,omitempty"`
	// Ending is set once it is known to be over, and only its removal is left.
	Ending *Ending `json:"ending,omitempty"`
}

// Pack is small jobs that are launched together, and take turns.
type Pack struct {
	ID string `json:"id"`
	// Jobs are their ids, in the order of their turns.
	Jobs []string `json:"jobs"`
	// AtOnce is how many run together, and MemoryBytes the most host memory that one needs.
	AtOnce      int    `json:"atOnce"`
	MemoryBytes uint64 `json:"memoryBytes"`
}

// Ending is what is known of a launch's end apart from its events.
type Ending struct {
	// Reason is the executor's or the queue's, if either has one.
	Reason string `json:"reason,omitempty"`
	// IsRefused means that the executor could never start it.
	IsRefused bool `json:"isRefused,omitempty"`
	// IsPassedOver means that its pack ended before its turn.
	IsPassedOver bool `json:"isPassedOver,omitempty"`
	// IsCancelled means that someone took it out of a cluster's queue, so it is not to be tried again.
	IsCancelled bool `json:"isCancelled,omitempty"`
	// IsEvicted means that the cluster took its nodes away: for its wall time, another job, or a failure.
	IsEvicted bool `json:"isEvicted,omitempty"`
}

// IsExplained reports whether the executor ended the launch, or never began it.
func (e *Ending) IsExplained() bool {
	return e.IsRefused || e.IsPassedOver || e.IsCancelled || e.IsEvicted
}

// Clone returns a copy that can be changed while others read the original.
func (r *Record) Clone() *Record {
	clone := *r
	clone.Job = proto.CloneOf(r.Job)
	return &clone
}

// An id is a DNS label, short enough to leave room for the suffixes of an MPIJob's pods.
var idPattern = regexp.MustCompile(`^[a-z]([a-z0-9-]{0,38}[a-z0-9])?$`)

// CheckID returns an error unless id is safe as a directory's name, a pod's and a metric's label.
func CheckID(id string) error {
	if !idPattern.MatchString(id) {
		return fmt.Errorf("%.60q is not a job's id, which has up to 40 lower-case letters, digits and hyphens, and begins with a letter", id)
	}
	return nil
}

// NewID returns a random id.
func NewID() string {
	const length = 10
	for {
		if id := strings.ToLower(rand.Text()[:length]); CheckID(id) == nil {
			return id
		}
	}
}

const collection = "jobs/"

// Name returns the resource name of the job id.
func Name(id string) string { return collection + id }

// ParseName returns the id in a resource name.
func ParseName(name string) (string, error) {
	id, ok := strings.CutPrefix(name, collection)
	if !ok {
		return "", fmt.Errorf("%.60q is not a job's name, which is %s{id}", name, collection)
	}
	return id, CheckID(id)
}
