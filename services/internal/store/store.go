// Package store keeps jobs, scans and tokens in SQLite, and tells subscribers when jobs change.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // the driver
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
}

// Open opens the database in the data folder, and creates or migrates it as needed.
func Open(ctx context.Context, folder string) (*Store, error) {
	const readers = 4
	path, err := filepath.Abs(filepath.Join(folder, FileName))
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	s := &Store{}
	if s.writer, err = connect(path, 1, "journal_mode(WAL)", "synchronous(FULL)"); err != nil {
		return nil, err
	}
	// A write empties every reader's page cache, and a mapping spares them reading the file again.
	if s.readers, err = connect(path, readers, "query_only(1)", "mmap_size(268435456)"); err != nil {
		return nil, errors.Join(err, s.writer.Close())
	}
	if err = migrate(ctx, s.writer); err == nil {
		err = s.loadCatalog(ctx)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), s.Close())
	}
	return s, nil
}

func connect(path string, connections int, pragmas ...string) (*sql.DB, error) {
	query := url.Values{"_pragma": append([]string{"busy_timeout(10000)"}, pragmas...), "_txlock": {"immediate"}}
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: query.Encode()}).String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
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
	_, err = provider.Up(ctx)
	return err
}

// Ping returns an error if the database cannot be read.
func (s *Store) Ping(ctx context.Context) error {
	var found bool
	return s.readers.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM jobs)`).Scan(&found)
}

// Close closes the database.
func (s *Store) Close() error { return errors.Join(s.readers.Close(), s.writer.Close()) }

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
func changeOne(ctx context.Context, db executer, statement string, args ...any) (serial int64, err error) {
	// A caller who gives up must not be left unsure whether the change was made.
	result, err := db.ExecContext(context.WithoutCancel(ctx), statement, args...)
	if err != nil {
		return 0, err
	}
	if changed, err := result.RowsAffected(); err != nil || changed == 0 {
		return 0, cmp.Or(err, ErrNotFound)
	}
	return result.LastInsertId()
}
