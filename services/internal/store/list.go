package store

import (
	"context"
	"slices"

	"google.golang.org/protobuf/proto"

	v1 "larmor/services/gen/larmor/v1"
)

// Query selects a page of jobs, the newest first.
type Query struct {
	Filter Filter
	// Before is the Next of the page before, or 0. Jobs that are added meanwhile shift no page.
	Before     int64
	Skip, Size int
}

// Page is the answer to a Query.
type Page struct {
	Jobs []*v1.Job
	// Next is 0 on the last page.
	Next int64
	// Total counts the jobs that match the filter, in all pages.
	Total int32
}

func readJob(row scanner) (*v1.Job, error) {
	var encoded []byte
	if err := row.Scan(&encoded); err != nil {
		return nil, err
	}
	found := new(v1.Job)
	return found, proto.Unmarshal(encoded, found)
}

// List returns one page.
func (s *Store) List(ctx context.Context, query Query) (Page, error) {
	serials, page := s.catalog.find(query)
	jobs, err := selectAll(ctx, s, readJob, `SELECT job FROM jobs WHERE serial IN (`+placeholders(len(serials))+`) ORDER BY serial DESC`, serials...)
	// A job may have changed since the catalog was read.
	page.Jobs = slices.DeleteFunc(jobs, func(listed *v1.Job) bool { return !query.Filter.admits(new(newEntry(0, listed))) })
	return page, err
}
