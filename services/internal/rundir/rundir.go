// Package rundir opens the files of a run directory. A job's processes can write anything there, so
// no name and no symbolic link leads out of it, and nothing but a plain file is opened.
package rundir

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// The files that the solver does not write. The others are in names.go.
const (
	DeckFile     = "input.cgyro"
	ProfilesFile = "input.gacode"
	// ExportFile and ReportFile are where `larmor export` and `larmor report` write by default.
	ExportFile = "larmor.nc"
	ReportFile = "report.html"
)

// ErrBadName is the error for a name that cannot be that of a file in a run directory.
var ErrBadName = errors.New("not a plain file name")

// IsOutOfRoom says whether a write failed for a full disk, a quota or a limit on a file's size.
func IsOutOfRoom(err error) bool {
	return errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT) || errors.Is(err, unix.EFBIG)
}

// Dir is the path of a run directory. Its last element must not be a symbolic link.
type Dir string

// Resolve returns the directory that a user named, with any links on the way to it followed.
func Resolve(path string) (Dir, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		resolved, err = filepath.Abs(resolved)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, cause(err))
	}
	if info, err := os.Stat(resolved); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a directory: name the one that holds %s", path, DeckFile)
	}
	return Dir(resolved), nil
}

// CheckName returns ErrBadName unless name is a single element of a path.
func CheckName(name string) error {
	const longest = 255
	if name == "." || len(name) > longest || !filepath.IsLocal(name) || strings.ContainsAny(name, "/\x00") {
		return fmt.Errorf("%.80q is %w", name, ErrBadName)
	}
	return nil
}

// Open opens a file to read. The error is fs.ErrNotExist for anything but a plain file.
func (d Dir) Open(name string) (*os.File, error) { return d.open(name, unix.O_RDONLY) }

// Append opens a file to add to its end, and creates it if need be.
func (d Dir) Append(name string) (*os.File, error) {
	return d.open(name, unix.O_WRONLY|unix.O_APPEND|unix.O_CREAT)
}

// Stat describes a file that Open would open.
func (d Dir) Stat(name string) (fs.FileInfo, error) {
	file, err := d.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Stat()
}

// Size returns a file's length, or 0 if there is no such plain file.
func (d Dir) Size(name string) (int64, error) {
	info, err := d.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

// LastLines returns the end of a text file, or nothing if it cannot be read.
func (d Dir) LastLines(name string) string {
	const mostBytes = 1500
	size, _ := d.Size(name)
	file, err := d.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	tail, _ := io.ReadAll(io.NewSectionReader(file, max(size-mostBytes, 0), mostBytes))
	text := string(tail)
	if _, whole, ok := strings.Cut(text, "\n"); ok && size > mostBytes {
		text = whole
	}
	return strings.ToValidUTF8(strings.TrimSpace(text), "\uFFFD")
}

// List describes the plain files that are not hidden, by name. A missing directory has none.
func (d Dir) List() ([]fs.FileInfo, error) { return d.files("") }

func (d Dir) files(folder string) ([]fs.FileInfo, error) {
	entries, err := d.entries(folder)
	return slices.DeleteFunc(entries, func(entry fs.FileInfo) bool {
		name := entry.Name()
		return !entry.Mode().IsRegular() || name[0] == '.' || name != strings.ToValidUTF8(name, "")
	}), err
}

func (d Dir) entries(folder string) ([]fs.FileInfo, error) {
	const mostEntries = 10_000
	directory, err := d.openDirectory(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer directory.Close()
	entries, err := directory.Readdir(mostEntries)
	if err != nil && len(entries) > 0 {
		return nil, err
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

// openDirectory opens a sub-folder, or the directory itself if none is named. That also makes an NFS
// client ask its server which names there are now.
func (d Dir) openDirectory(folder string) (*os.File, error) {
	const flags = unix.O_RDONLY | unix.O_DIRECTORY | unix.O_NOFOLLOW | unix.O_CLOEXEC
	directory, err := os.OpenFile(string(d), flags, 0)
	if err != nil {
		return nil, openError("the run directory", cause(err))
	}
	if folder == "" {
		return directory, nil
	}
	defer directory.Close()
	descriptor, err := unix.Openat(int(directory.Fd()), folder, flags, 0)
	if err != nil {
		return nil, openError(folder, err)
	}
	return os.NewFile(uintptr(descriptor), filepath.Join(string(d), folder)), nil
}

func (d Dir) open(name string, flags int) (*os.File, error) {
	if err := CheckFileName(name); err != nil {
		return nil, err
	}
	folder, base := splitEarlier(name)
	directory, err := d.openDirectory(folder)
	if err != nil {
		return nil, err
	}
	defer directory.Close()
	// Without O_NONBLOCK, opening a named pipe would wait for a writer.
	flags |= unix.O_NOFOLLOW | unix.O_NONBLOCK | unix.O_CLOEXEC
	descriptor, err := unix.Openat(int(directory.Fd()), base, flags, 0o666)
	if err != nil {
		return nil, openError(name, err)
	}
	file := os.NewFile(uintptr(descriptor), name)
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		file.Close()
		return nil, openError(name, fs.ErrNotExist)
	}
	return file, nil
}

func openError(name string, err error) error {
	if errors.Is(err, unix.ELOOP) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.ENXIO) {
		err = fs.ErrNotExist
	}
	return &fs.PathError{Op: "open", Path: name, Err: err}
}

// cause drops the operation and the path from a file error.
func cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// InCopyOrder moves out.cgyro.time to the front. The solver writes it last, so a copy of a running
// job that takes it first has, in every other file, at least the rows that it lists.
func InCopyOrder[File any](files []File, nameOf func(File) string) []File {
	at := slices.IndexFunc(files, func(file File) bool { return nameOf(file) == TimesFile })
	if at < 0 {
		return files
	}
	return slices.Concat(files[at:at+1], files[:at], files[at+1:])
}
