package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/job"
)

// Request identifies a submission, so that repeating it makes no second job.
type Request struct {
	// ID is the owner's idempotency key, or empty.
	ID string
	// Hash tells whether two requests with one ID are the same.
	Hash []byte
}

func (r Request) key() sql.NullString { return sql.NullString{String: r.ID, Valid: r.ID != ""} }

const (
	recordColumns   = `queue_order, not_before, failures, events_offset, launch, job`
	changingColumns = `state, nonlinear, update_time, ` + recordColumns
)

// changingValues stamps the record, and returns its values for changingColumns.
func changingValues(record *job.Record) ([]any, error) {
	record.UpdateTime = timestamppb.Now()
	encoded, err := proto.Marshal(record.Job)
	if err != nil {
		return nil, err
	}
	launch, err := json.Marshal(record.Launch)
	if err != nil {
		return nil, err
	}
	return []any{
		int32(record.GetState()), record.GetNonlinear(), record.GetUpdateTime().AsTime().UnixMicro(),
		record.Order, record.NotBefore.UnixMicro(), record.Failures, record.EventsOffset, string(launch), encoded,
	}, nil
}

func scanRecord(row scanner) (*job.Record, error) {
	record := &job.Record{Job: new(v1.Job)}
	var notBefore int64
	var launch, encoded []byte
	if err := row.Scan(&record.Order, &notBefore, &record.Failures, &record.EventsOffset, &launch, &encoded); err != nil {
		return nil, err
	}
	record.NotBefore = time.UnixMicro(notBefore)
	return record, errors.Join(json.Unmarshal(launch, &record.Launch), proto.Unmarshal(encoded, record.Job))
}

// Insert adds a job. Subscribers are given the record's Job, so the caller must not change it afterwards.
func (s *Store) Insert(ctx context.Context, record *job.Record, request Request) error {
	insertion, err := s.insertion(record, request)
	if err != nil {
		return err
	}
	return s.commit(ctx, insertion)
}

func (s *Store) insertion(record *job.Record, request Request) (change, error) {
	values, err := changingValues(record)
	values = append(values, record.GetId(), record.GetOwner(), record.GetDisplayName(), record.GetScan(),
		record.GetCreateTime().AsTime().UnixMicro(), request.key(), request.Hash)
	statement := `INSERT INTO jobs (` + changingColumns + `, id, owner, display_name, scan, create_time, request_id, request_hash)
		VALUES (` + placeholders(len(values)) + `)`
	return change{"job " + record.GetId(), statement, values, func(serial int64) {
		s.catalog.add(serial, record.Job)
		s.feed.publish(record.GetId(), record.GetScan(), record.Job)
	}}, err
}

// Update replaces a job, whose id, owner, display name, scan and creation time never change. As with
// Insert, the record must not be changed afterwards.
func (s *Store) Update(ctx context.Context, record *job.Record) error {
	return s.Apply(ctx, Batch{Changed: []*job.Record{record}})
}

func (s *Store) replacement(record *job.Record) (change, error) {
	values, err := changingValues(record)
	statement := `UPDATE jobs SET (` + changingColumns + `) = (` + placeholders(len(values)) + `) WHERE id = ?`
	return change{"job " + record.GetId(), statement, append(values, record.GetId()), s.announceChange(record.GetId(), record.Job)}, err
}

// Delete removes a job.
func (s *Store) Delete(ctx context.Context, id string) error {
	return s.commit(ctx, change{"job " + id, `DELETE FROM jobs WHERE id = ?`, []any{id}, s.announceChange(id, nil)})
}

func (s *Store) announceChange(id string, changed *v1.Job) func(int64) {
	return func(int64) { s.feed.publish(id, s.catalog.replace(id, changed), changed) }
}

// Get returns a job, or ErrNotFound.
func (s *Store) Get(ctx context.Context, id string) (*job.Record, error) {
	record, err := scanRecord(s.readers.QueryRowContext(ctx, `SELECT `+recordColumns+` FROM jobs WHERE id = ?`, id))
	if errors.Is(err, sql.ErrNoRows) {
		return nil, fmt.Errorf("job %s %w", id, ErrNotFound)
	}
	return record, err
}

// FindRequest returns the id of the job that the owner submitted with this key, and that request's
// hash, or ErrNotFound.
func (s *Store) FindRequest(ctx context.Context, owner, requestID string) (id string, hash []byte, err error) {
	err = s.readers.QueryRowContext(ctx, `SELECT id, request_hash FROM jobs WHERE owner = ? AND request_id = ?`,
		owner, requestID).Scan(&id, &hash)
	return id, hash, notFoundIfNoRows(err)
}

func notFoundIfNoRows(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return ErrNotFound
	}
	return err
}

// InStates returns up to limit jobs that are in one of the states and were last changed at or after
// since, the most recently changed first. A negative limit is none.
func (s *Store) InStates(ctx context.Context, states []v1.JobState, since time.Time, limit int) ([]*job.Record, error) {
	args := make([]any, 0, len(states)+2)
	for _, state := range states {
		args = append(args, int32(state))
	}
	return selectAll(ctx, s, scanRecord, `
		SELECT `+recordColumns+` FROM jobs WHERE serial IN (
			SELECT serial FROM jobs WHERE state IN (`+placeholders(len(states))+`) AND update_time >= ?
			ORDER BY update_time DESC LIMIT ?)
		ORDER BY update_time DESC`, append(args, since.UnixMicro(), limit)...)
}

// CountByState returns the number of jobs in each state that has any.
func (s *Store) CountByState(ctx context.Context) (map[v1.JobState]int, error) {
	counts := map[v1.JobState]int{}
	_, err := selectAll(ctx, s, func(row scanner) (v1.JobState, error) {
		var state v1.JobState
		var count int
		err := row.Scan(&state, &count)
		counts[state] = count
		return state, err
	}, `SELECT state, count(*) FROM jobs GROUP BY state`)
	return counts, err
}

func placeholders(count int) string { return strings.TrimSuffix(strings.Repeat("?, ", count), ", ") }
