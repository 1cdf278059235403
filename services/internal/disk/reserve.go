package disk

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"
)

// The reserve is spent a piece at a time, since whatever filled the disk will take what is left over.
const (
	pieces       = 16
	largestPiece = 512 << 10
)

// Reserve is the path of a folder whose files only hold space: 8 MiB, or an eighth of a smaller disk.
type Reserve string

func (r Reserve) piece(number int) string { return filepath.Join(string(r), strconv.Itoa(number)) }

// Spend frees some space, and reports whether there was any left to free.
func (r Reserve) Spend() bool {
	for number := range pieces {
		if os.Remove(r.piece(number)) == nil {
			return true
		}
	}
	return false
}

// Refill takes back what has been spent, as far as there is room. Its errors are like CheckRoom's.
func (r Reserve) Refill() error {
	parent := filepath.Dir(string(r))
	size := min(largestPiece, measure(parent).total/(8*pieces))
	for number := range pieces {
		if info, err := os.Lstat(r.piece(number)); err == nil && info.Size() >= size {
			continue
		}
		if !measure(parent).holds(size) {
			return unix.ENOSPC
		}
		if err := os.Mkdir(string(r), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
			return withoutPath(err)
		}
		// A file system that compresses would keep no space for zeros.
		filling := make([]byte, size)
		rand.Read(filling)
		if err := os.WriteFile(r.piece(number), filling, 0o600); err != nil {
			_ = os.Remove(r.piece(number)) // it may not have been made
			return withoutPath(err)
		}
	}
	return nil
}
