package store

import (
	"context"
	"fmt"

	"larmor/services/internal/job"
)

// Batch is changes that are made together or not at all. Subscribers are given the records' Jobs, so the
// caller must not change them afterwards.
type Batch struct {
	Added, Changed []*job.Record
	// Scan, if there is one, is added or replaced.
	Scan *ScanRecord
}

// change is one statement, which must affect a row.
type change struct {
	// subject names what it changes, for an error.
	subject   string
	statement string
	args      []any
	// announce, if there is one, updates the catalog and tells subscribers. serial is that of a row that was inserted.
	announce func(serial int64)
}

// Apply makes a batch's changes.
func (s *Store) Apply(ctx context.Context, batch Batch) error {
	var changes []change
	var firstErr error
	add := func(one change, err error) {
		if changes = append(changes, one); firstErr == nil {
			firstErr = err
		}
	}
	if batch.Scan != nil {
		add(s.scanSaving(batch.Scan))
	}
	for _, record := range batch.Added {
		add(s.insertion(record, Request{}))
	}
	for _, record := range batch.Changed {
		add(s.replacement(record))
	}
	if firstErr != nil {
		return firstErr
	}
	return s.commit(ctx, changes...)
}

// commit changes the database, and then announces the changes.
func (s *Store) commit(ctx context.Context, changes ...change) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	// A caller who gives up must not be left unsure whether the change was made.
	ctx = context.WithoutCancel(ctx)
	serials := make([]int64, len(changes))
	if err := s.write(ctx, func() error { return s.transact(ctx, changes, serials) }); err != nil {
		return err
	}
	for i, one := range changes {
		if one.announce != nil {
			one.announce(serials[i])
		}
	}
	return nil
}

func (s *Store) transact(ctx context.Context, changes []change, serials []int64) error {
	transaction, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer transaction.Rollback() //nolint:errcheck // it fails after a commit
	for i, one := range changes {
		if serials[i], err = changeOne(ctx, transaction, one.statement, one.args...); err != nil {
			return fmt.Errorf("%s: %w", one.subject, err)
		}
	}
	return transaction.Commit()
}
