package store

import (
	"context"
	"slices"
	"strings"
	"sync"

	v1 "larmor/services/gen/larmor/v1"
)

// entry is what a filter can ask of a job.
type entry struct {
	serial                 int64
	id, owner, displayName string
	foldedName, searchText string
	scan                   string
	state                  v1.JobState
	nonlinear              bool
	createTime             int64 // in microseconds since 1970
}

// withSearchText fills in the fields that derive from the others.
func (e entry) withSearchText() entry {
	folded := strings.ToLower(e.displayName)
	e.searchText = folded + "\n" + e.id + "\n" + e.owner + "\n" + strings.TrimPrefix(e.scan, "scans/")
	e.foldedName = e.searchText[:len(folded)]
	return e
}

func newEntry(serial int64, job *v1.Job) entry {
	return entry{
		serial: serial, id: job.GetId(), owner: job.GetOwner(), displayName: job.GetDisplayName(), scan: job.GetScan(),
		state: job.GetState(), nonlinear: job.GetNonlinear(), createTime: job.GetCreateTime().AsTime().UnixMicro(),
	}.withSearchText()
}

// catalog has an entry for each job, the oldest first. A list counts every match, so it must look at
// every job, and SQLite is too slow at that.
type catalog struct {
	mutex   sync.RWMutex
	entries []entry
}

func (s *Store) loadCatalog(ctx context.Context) (err error) {
	s.catalog.entries, err = selectAll(ctx, s, func(row scanner) (e entry, err error) {
		err = row.Scan(&e.serial, &e.id, &e.owner, &e.displayName, &e.scan, &e.state, &e.nonlinear, &e.createTime)
		return e.withSearchText(), err
	}, `SELECT serial, id, owner, display_name, scan, state, nonlinear, create_time FROM jobs ORDER BY serial`)
	return err
}

// IDs returns the set of all jobs' ids.
func (s *Store) IDs() map[string]bool {
	s.catalog.mutex.RLock()
	defer s.catalog.mutex.RUnlock()
	ids := make(map[string]bool, len(s.catalog.entries))
	for _, e := range s.catalog.entries {
		ids[e.id] = true
	}
	return ids
}

func (c *catalog) add(serial int64, job *v1.Job) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.entries = append(c.entries, newEntry(serial, job))
}

// replace removes the entry if changed is nil. It returns the name of the job's scan, if it has one.
func (c *catalog) replace(id string, changed *v1.Job) (scan string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	// It is the newest jobs that change.
	for i := len(c.entries) - 1; i >= 0; i-- {
		if c.entries[i].id != id {
			continue
		}
		if scan = c.entries[i].scan; changed == nil {
			c.entries = slices.Delete(c.entries, i, i+1)
		} else {
			c.entries[i] = newEntry(c.entries[i].serial, changed)
		}
		break
	}
	return scan
}

// find returns the serials of a page's jobs, and that page without them.
func (c *catalog) find(query Query) (serials []any, page Page) {
	c.mutex.RLock()
	defer c.mutex.RUnlock()
	skip, last := query.Skip, int64(0)
	for i := len(c.entries) - 1; i >= 0; i-- {
		e := &c.entries[i]
		if !query.Filter.admits(e) {
			continue
		}
		page.Total++
		switch {
		case query.Before != 0 && e.serial >= query.Before:
		case skip > 0:
			skip--
		case len(serials) < query.Size:
			serials, last = append(serials, e.serial), e.serial
		default:
			page.Next = last
		}
	}
	return serials, page
}
