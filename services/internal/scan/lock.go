package scan

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"larmor/services/internal/solver"
)

// ErrBusy means that a scan's directory is locked.
var ErrBusy = errors.New("another scan is running there, or its points are still stopping")

// Lock makes the directory and takes its lock, which solvers can inherit. It waits a little, because those
// of a scan that was just killed are writing their checkpoints.
func Lock(ctx context.Context, path string) (*os.File, error) {
	const patience, pause = 10 * time.Second, 20 * time.Millisecond
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(path, LockFile), os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	for began := time.Now(); ; time.Sleep(pause) {
		// An error means a file system without locks, of which the solver warns.
		if isFree, err := solver.LockForChildren(file); isFree || err != nil {
			return file, nil //nolint:nilerr // as said above
		}
		if ctx.Err() != nil || time.Since(began) > patience {
			file.Close()
			return nil, fmt.Errorf("%s: %w", path, ErrBusy)
		}
	}
}

func isLocked(path string) bool {
	lock := flock.New(filepath.Join(path, LockFile), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	isFree, err := lock.TryRLock()
	return err == nil && !isFree
}
