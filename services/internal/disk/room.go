// Package disk tells whether a folder's disk has room, and keeps some in reserve for when it has not.
package disk

import (
	"cmp"
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// space is a file system's size, and what is left of it, in bytes.
type space struct{ total, free int64 }

// measure reports a large, empty disk if the file system gives no figures. Writing then shows the truth.
func measure(folder string) space {
	var found unix.Statfs_t
	if unix.Statfs(folder, &found) != nil || found.Blocks == 0 {
		return space{1 << 40, 1 << 40}
	}
	return space{int64(found.Blocks) * found.Frsize, int64(found.Bavail) * found.Frsize}
}

// holds reports whether a file fits, and leaves enough for a job to begin.
func (s space) holds(bytes int64) bool { return s.free-bytes >= min(1<<20, s.total/8) }

// CheckRoom returns the system's error, with no path in it, unless files can be made in the folder.
// It makes one, because a quota does not show in the free space.
func CheckRoom(folder string) error {
	if !measure(folder).holds(0) {
		return unix.ENOSPC
	}
	probe, err := os.CreateTemp(folder, ".probe-")
	if err != nil {
		return withoutPath(err)
	}
	_, err = probe.Write(make([]byte, 4096))
	return withoutPath(cmp.Or(err, probe.Close(), os.Remove(probe.Name())))
}

func withoutPath(err error) error {
	if number, ok := errors.AsType[unix.Errno](err); ok {
		return number
	}
	return err
}
