package store

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// ErrLost is the error for every change after the database was removed, replaced or overwritten.
var ErrLost = errors.New("the database is lost")

const rescuePrefix = "rescued-"

// loss is what became of the database. It lasts until the store is closed.
type loss struct {
	err           error
	isOverwritten bool
}

// Guard says that this Store is the one that changes jobs. It then also notices a database that was
// overwritten in place, and logs and rescues a lost one. Call it before any other goroutine has the Store.
func (s *Store) Guard(log *slog.Logger) { s.guardLog = log }

// Tend returns ErrLost if the database is. Otherwise it refills the reserve, and returns why it cannot, with no path.
func (s *Store) Tend(ctx context.Context) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := s.checkFiles(context.WithoutCancel(ctx)); err != nil {
		return err
	}
	return s.reserve.Refill()
}

// checkFiles returns ErrLost unless what is written now will be found by the next service. It needs s.writing.
func (s *Store) checkFiles(ctx context.Context) error {
	if lost := s.lost.Load(); lost != nil {
		return lost.err
	}
	cause, isOverwritten := s.files.displacement(), false
	if cause == "" && s.guardLog != nil && s.files.wasWrittenByOthers() {
		// A token command or a backup may have done that, and no harm.
		if isOverwritten = s.hasOtherContent(ctx); isOverwritten {
			cause = FileName + " was overwritten"
		}
		s.files.noteOwnWrite()
	}
	if cause == "" {
		return nil
	}
	lost := &loss{fmt.Errorf("%w: %s while the service was running, so nothing can change until it is restarted", ErrLost, cause), isOverwritten}
	s.lost.Store(lost)
	if s.guardLog != nil {
		s.guardLog.Error(lost.err.Error(), "data", s.folder)
		s.salvage(ctx, lost)
	}
	return lost.err
}

// hasOtherContent reads the file afresh, as the next service would, and compares it with the catalog.
func (s *Store) hasOtherContent(ctx context.Context) bool {
	if info, err := os.Stat(s.files.paths[0]); err == nil && info.Size() == 0 {
		return true
	}
	fresh := s.connect(1, "query_only(1)")
	defer fresh.Close()
	var verdict string
	var found digest
	err := fresh.QueryRowContext(ctx, `SELECT (SELECT * FROM pragma_quick_check LIMIT 1), count(*), coalesce(sum(create_time % 1000003 * state), 0) FROM jobs`).
		Scan(&verdict, &found.jobs, &found.sum)
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		code := failure.Code() & 0xff
		return code == codes.SQLITE_CORRUPT || code == codes.SQLITE_NOTADB || code == codes.SQLITE_ERROR
	}
	return err == nil && (verdict != "ok" || found != s.catalog.digest())
}

// digest tells one set of jobs, in their states, from another.
type digest struct{ jobs, sum int64 }

func (c *catalog) digest() (total digest) {
	c.mutex.RLock()
	defer c.mutex.RUnlock()
	for _, e := range c.entries {
		total.jobs, total.sum = total.jobs+1, total.sum+e.createTime%1000003*int64(e.state)
	}
	return total
}

// salvage saves what it can, and keeps SQLite's log from being applied to a database that it is not of.
func (s *Store) salvage(ctx context.Context, lost *loss) {
	stem := filepath.Join(s.folder, rescuePrefix+time.Now().UTC().Format("20060102-150405"))
	if lost.isOverwritten {
		s.readers.SetMaxIdleConns(0) // they would read a mixture of the two
		if err := errors.Join(os.Rename(s.files.paths[1], stem+".wal"), os.Remove(s.files.paths[2])); err != nil {
			s.guardLog.Error("cannot set the lost database's log aside", "error", err)
		}
		return
	}
	path := stem + ".db"
	if err := s.copyTo(ctx, path); err != nil {
		s.guardLog.Error("cannot save a copy of the lost database", "error", err)
	} else {
		s.guardLog.Warn("saved a copy of the lost database: to use it, stop the service and rename it to "+FileName, "copy", path)
	}
	if _, err := s.writer.ExecContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`); err != nil {
		s.guardLog.Error("cannot empty the lost database's log", "error", err)
	}
}

func (s *Store) copyTo(ctx context.Context, path string) error {
	part := path + ".part"
	defer os.Remove(part)
	if err := createPrivate(part); err != nil {
		return err
	}
	if _, err := s.writer.ExecContext(ctx, `VACUUM INTO ?`, part); err != nil {
		return err
	}
	return os.Rename(part, path)
}

// LatestRescue returns the name, in the data folder, of the newest copy of a lost database, if there is one.
func (s *Store) LatestRescue() (name string) {
	entries, _ := os.ReadDir(s.folder) // a folder that cannot be read offers none
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), rescuePrefix) && strings.HasSuffix(entry.Name(), ".db") {
			name = entry.Name()
		}
	}
	return name
}
