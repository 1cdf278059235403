package queue

import (
	"cmp"
	"slices"
	"sync"

	"larmor/services/internal/job"
	"larmor/services/internal/scheduler"
)

// line is the queued jobs, in order. It has its own lock, so that readers do not wait for the disk.
type line struct {
	mutex   sync.RWMutex
	waiters []*scheduler.Waiter
	byID    map[string]*scheduler.Waiter
}

// update adds, moves or removes the job, as its record says.
func (l *line) update(record *job.Record) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	id := record.GetId()
	if old := l.byID[id]; old != nil {
		at := l.index(old)
		l.waiters = slices.Delete(l.waiters, at, at+1)
		delete(l.byID, id)
	}
	if record.GetState() != job.Queued {
		return
	}
	if l.byID == nil {
		l.byID = map[string]*scheduler.Waiter{}
	}
	added := scheduler.WaiterOf(record)
	l.waiters = slices.Insert(l.waiters, l.index(added), added)
	l.byID[id] = added
}

func (l *line) index(sought *scheduler.Waiter) int {
	at, _ := slices.BinarySearchFunc(l.waiters, sought, func(a, b *scheduler.Waiter) int {
		return cmp.Or(cmp.Compare(a.Order, b.Order), cmp.Compare(a.ID, b.ID))
	})
	return at
}

// position counts from 1, and is 0 for a job that is not queued.
func (l *line) position(id string) uint32 {
	l.mutex.RLock()
	defer l.mutex.RUnlock()
	if found := l.byID[id]; found != nil {
		return uint32(l.index(found)) + 1
	}
	return 0
}

func (l *line) length() int {
	l.mutex.RLock()
	defer l.mutex.RUnlock()
	return len(l.waiters)
}

func (l *line) all() []*scheduler.Waiter {
	l.mutex.RLock()
	defer l.mutex.RUnlock()
	return slices.Clone(l.waiters)
}
