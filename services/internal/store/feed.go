package store

import (
	"sync"
	"time"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/wake"
)

// AllJobs subscribes to every job.
const AllJobs = ""

// Subscription gathers changes until they are taken. It keeps only the latest of each job, so a
// subscriber that stalls delays nobody.
type Subscription struct {
	feed  *feed
	id    string
	ready wake.Signal
	// These are guarded by the feed's mutex.
	changes map[string]*v1.Job
	growth  Growth
}

// Growth is a part of a job's events.jsonl, which is read once for all who keep up with it.
type Growth struct {
	From, To int64
	// Events are shared, and must not be modified.
	Events []*v1.Event
}

type feed struct {
	mutex       sync.Mutex
	subscribers map[string]map[*Subscription]bool
}

// Subscribe follows the job id, or AllJobs, until Close. Given a scan's name, it is only Ready when that
// or one of its jobs changes, and has nothing to Take.
func (s *Store) Subscribe(id string) *Subscription {
	subscription := &Subscription{feed: &s.feed, id: id, ready: wake.NewSignal()}
	s.feed.mutex.Lock()
	defer s.feed.mutex.Unlock()
	if s.feed.subscribers == nil {
		s.feed.subscribers = map[string]map[*Subscription]bool{}
	}
	if s.feed.subscribers[id] == nil {
		s.feed.subscribers[id] = map[*Subscription]bool{}
	}
	s.feed.subscribers[id][subscription] = true
	return subscription
}

// Announce hands the latest of a job's events to its own subscribers.
func (s *Store) Announce(id string, growth Growth) {
	s.feed.mutex.Lock()
	defer s.feed.mutex.Unlock()
	for subscription := range s.feed.subscribers[id] {
		subscription.growth = growth
	}
	wakeInTurn(s.feed.subscribers[id])
}

func (f *feed) wake(scan string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	wakeInTurn(f.subscribers[scan])
}

func (f *feed) publish(id, scan string, changed *v1.Job) {
	if scan != "" {
		f.wake(scan)
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, key := range []string{id, AllJobs} {
		for subscription := range f.subscribers[key] {
			if subscription.changes == nil {
				subscription.changes = map[string]*v1.Job{}
			}
			subscription.changes[id] = changed
		}
		wakeInTurn(f.subscribers[key])
	}
}

// wakeInTurn spreads a crowd's work over a few hundredths of a second. Woken all at once, they would
// all be ahead of any call that came in meanwhile.
func wakeInTurn(subscriptions map[*Subscription]bool) {
	const perTurn, turns, pause = 10, 20, 2500 * time.Microsecond
	index := 0
	for subscription := range subscriptions {
		if turn := index / perTurn % turns; turn == 0 {
			subscription.ready.Raise()
		} else {
			time.AfterFunc(time.Duration(turn)*pause, subscription.ready.Raise)
		}
		index++
	}
}

// Ready receives when there may be something new.
func (s *Subscription) Ready() <-chan struct{} { return s.ready }

// Take returns the jobs that changed since it was last called, by id, with nil for a deleted one.
// They are shared, and must not be modified.
func (s *Subscription) Take() map[string]*v1.Job {
	s.feed.mutex.Lock()
	defer s.feed.mutex.Unlock()
	changes := s.changes
	s.changes = nil
	return changes
}

// LatestGrowth returns what was announced last. Earlier events must be read from the file.
func (s *Subscription) LatestGrowth() Growth {
	s.feed.mutex.Lock()
	defer s.feed.mutex.Unlock()
	return s.growth
}

// Close ends the subscription.
func (s *Subscription) Close() {
	s.feed.mutex.Lock()
	defer s.feed.mutex.Unlock()
	delete(s.feed.subscribers[s.id], s)
	if len(s.feed.subscribers[s.id]) == 0 {
		delete(s.feed.subscribers, s.id)
	}
}
