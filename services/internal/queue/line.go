package queue

import (
	"cmp"
	"slices"
	"sync"
	"time"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/executor"
	"larmor/services/internal/job"
)

// waiter is what the dispatcher needs of a queued job.
type waiter struct {
	id         string
	order      int64
	notBefore  time.Time
	allocation *v1.Allocation
	// packsWith is the name of its scan, if it is a small point of one.
	packsWith string
	nonlinear bool
}

// line is the queued jobs, in order. It has its own lock, so that readers do not wait for the disk.
type line struct {
	mutex   sync.RWMutex
	waiters []*waiter
	byID    map[string]*waiter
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
		l.byID = map[string]*waiter{}
	}
	added := &waiter{id, record.Order, record.NotBefore, record.GetAllocation(), "", record.GetNonlinear()}
	if executor.IsSmall(record.GetGrid(), record.GetAllocation()) {
		added.packsWith = record.GetScan()
	}
	l.waiters = slices.Insert(l.waiters, l.index(added), added)
	l.byID[id] = added
}

func (l *line) index(sought *waiter) int {
	at, _ := slices.BinarySearchFunc(l.waiters, sought, func(a, b *waiter) int {
		return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.id, b.id))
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

func (l *line) all() []*waiter {
	l.mutex.RLock()
	defer l.mutex.RUnlock()
	return slices.Clone(l.waiters)
}
