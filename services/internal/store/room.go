package store

import (
	"context"
	"errors"
	"fmt"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"larmor/services/internal/disk"
	"larmor/services/internal/rundir"
)

// reserveFolder lets the database change on a full disk, so that jobs can be cancelled and deleted.
const reserveFolder = "reserve"

// write makes a change that is safe to try again after an error. It needs s.writing.
func (s *Store) write(ctx context.Context, attempt func() error) error {
	if err := s.checkFiles(ctx); err != nil {
		return err
	}
	err := attempt()
	for isFirst := true; mayLackRoom(err) && (isFirst || s.reserve.Spend()); isFirst = false {
		// SQLite then writes its log from the beginning, in space that the file already has.
		_, _ = s.writer.ExecContext(ctx, `PRAGMA wal_checkpoint(RESTART)`) // the attempt reports what is wrong
		err = attempt()
	}
	s.files.noteOwnWrite()
	if err != nil {
		return s.blameDisk(err)
	}
	return s.checkFiles(ctx)
}

// mayLackRoom is broad, because SQLite reports a quota, or a file that it cannot make, as any other failure.
func mayLackRoom(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return rundir.IsOutOfRoom(err)
	}
	code := failure.Code() & 0xff
	return code == codes.SQLITE_FULL || code == codes.SQLITE_IOERR || code == codes.SQLITE_CANTOPEN
}

// blameDisk names the disk as the cause of an error, if it is.
func (s *Store) blameDisk(err error) error {
	if !mayLackRoom(err) {
		return err
	}
	if cause := disk.CheckRoom(s.folder); rundir.IsOutOfRoom(cause) {
		return fmt.Errorf("the database's disk is full (%w) and it has no reserve left: remove some other file from that disk", cause)
	}
	return err
}

// CheckRoom is Tend, and also returns an error, with no path in it, unless the database can grow.
func (s *Store) CheckRoom(ctx context.Context) error {
	if err := s.Tend(ctx); err != nil {
		return err
	}
	return disk.CheckRoom(s.folder)
}
