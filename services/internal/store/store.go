// Package store keeps jobs, scans and tokens in SQLite, and tells subscribers when jobs change.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"

	"larmor/services/internal/disk"
)

// FileName is the database's name in the data folder.
const FileName = "larmor.db"

// ErrNotFound is the error for a job, scan or token that does not exist.
var ErrNotFound = errors.New("not found")

// A released migration is never edited: a change to the schema is a new file.
//
//go:embed migrations/*.sql
var migrations embed.FS

// Store is safe for concurrent use. A write is on the disk when it returns. Only one Store at a
// time may change a database's jobs, as lists and subscribers know of no other's changes.
type Store struct {
	// SQLite has one writer at a time, and readers do not wait for it.
	writer, readers *sql.DB
	// writing makes subscribers hear of changes in the order in which they were made.
	writing sync.Mutex
	feed    feed
	catalog catalog

	folder  string
	reserve disk.Reserve
	files   *openFiles
	lost    atomic.Pointer[loss]
	// guardLog is nil unless Guard has been called.
	guardLog *slog.Logger
}

// Open opens the database in the data folder, and creates or migrates it as needed.
func Open(ctx context.Context, folder string) (*Store, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	s := &Store{folder: folder, reserve: disk.Reserve(filepath.Join(folder, reserveFolder))}
	for err = s.open(ctx); mayLackRoom(err) && s.reserve.Spend(); {
		err = s.open(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.path(), s.blameDisk(err))
	}
	return s, nil
}

func (s *Store) path() string { return filepath.Join(s.folder, FileName) }

func (s *Store) open(ctx context.Context) (err error) {
	const readers = 4
	// SQLite gives its other files the same permissions.
	if err := createPrivate(s.path()); err != nil {
		return err
	}
	s.writer = s.connect(1, "journal_mode(WAL)", "synchronous(FULL)")
	// A write empties every reader's page cache, and a mapping spares them reading the file again.
	s.readers = s.connect(readers, "query_only(1)", "mmap_size(268435456)")
	if err = migrate(ctx, s.writer); err == nil {
		err = s.loadCatalog(ctx)
	}
	if err == nil {
		s.files, err = findOpenFiles(s.folder)
	}
	if err != nil {
		return errors.Join(err, s.Close())
	}
	return nil
}

func (s *Store) connect(connections int, pragmas ...string) *sql.DB {
	query := url.Values{"_pragma": append([]string{"busy_timeout(10000)"}, pragmas...), "_txlock": {"immediate"}, "mode": {"rw"}}
	db := sql.OpenDB(connector{s, (&url.URL{Scheme: "file", Path: s.path(), RawQuery: query.Encode()}).String()})
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db
}

// connector keeps a pool from opening whatever has taken the database's place.
type connector struct {
	store *Store
	url   string
}

func (connector) Driver() driver.Driver { return new(sqlite.Driver) }

func (c connector) Connect(context.Context) (driver.Conn, error) {
	if lost := c.store.lost.Load(); lost != nil {
		return nil, lost.err
	}
	if files := c.store.files; files != nil && files.displacement() != "" {
		return nil, ErrLost
	}
	return c.Driver().Open(c.url)
}

func migrate(ctx context.Context, db *sql.DB) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, files)
	if err != nil {
		return err
	}
	found, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if found > known {
		return fmt.Errorf("a newer Larmor wrote version %d of this database, and this one reads up to version %d", found, known)
	}
	if first := provider.ListSources()[0].Version; found > 0 && found < first {
		return fmt.Errorf("this database has version %d, from before Larmor's first release, and only those from version %d on can be read: "+
			"move it away to start a new one, and the run folders will be kept", found, first)
	}
	_, err = provider.Up(ctx)
	return err
}

// Ping returns an error if the database cannot be read.
func (s *Store) Ping(ctx context.Context) error {
	var found bool
	return s.readers.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM jobs)`).Scan(&found)
}

// Close closes the database.
func (s *Store) Close() error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if s.guardLog != nil && s.checkFiles(context.Background()) != nil && s.lost.Load().isOverwritten {
		return nil // closing would write the old database's pages into the new one
	}
	return errors.Join(s.readers.Close(), s.writer.Close())
}

type scanner interface {
	Scan(destinations ...any) error
}

// selectAll runs a query and converts each row.
func selectAll[T any](ctx context.Context, s *Store, scan func(scanner) (T, error), query string, args ...any) ([]T, error) {
	rows, err := s.readers.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		one, err := scan(rows)
		if err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, rows.Err()
}

// changeOne runs a statement that must affect a row. If it inserts one, serial is that row's.
func changeOne(ctx context.Context, transaction *sql.Tx, statement string, args ...any) (serial int64, err error) {
	result, err := transaction.ExecContext(ctx, statement, args...)
	if err != nil {
		return 0, err
	}
	if changed, err := result.RowsAffected(); err != nil || changed == 0 {
		return 0, cmp.Or(err, ErrNotFound)
	}
	return result.LastInsertId()
}
