package scan

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"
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
	// Any other error means a file system without locks, of which the solver warns.
	for began := time.Now(); errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK); time.Sleep(pause) {
		if ctx.Err() != nil || time.Since(began) > patience {
			file.Close()
			return nil, fmt.Errorf("%s: %w", path, ErrBusy)
		}
	}
	return file, nil
}

func isLocked(path string) bool {
	lock := flock.New(filepath.Join(path, LockFile), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	isFree, err := lock.TryRLock()
	return err == nil && !isFree
}
