package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Files returns the paths of the database in a data folder, and of the two files that SQLite adds while it is open.
func Files(folder string) []string {
	path := filepath.Join(folder, FileName)
	return []string{path, path + "-wal", path + "-shm"}
}

// openFiles remembers which files SQLite has open. It goes on writing to them even when they have no name.
type openFiles struct {
	paths  []string
	opened []fs.FileInfo
	// written is the main file as this process last left it.
	written fs.FileInfo
}

func findOpenFiles(folder string) (*openFiles, error) {
	files := &openFiles{paths: Files(folder)}
	for _, path := range files.paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		files.opened = append(files.opened, info)
	}
	files.written = files.opened[0]
	return files, nil
}

// displacement says which file is no longer at its path, if any.
func (f *openFiles) displacement() string {
	for i, path := range f.paths {
		switch info, err := os.Stat(path); {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
			return filepath.Base(path) + " was removed"
		case err == nil && !os.SameFile(info, f.opened[i]):
			return filepath.Base(path) + " was replaced"
		}
	}
	return ""
}

// wasWrittenByOthers reports whether the main file has changed since noteOwnWrite.
func (f *openFiles) wasWrittenByOthers() bool {
	info, err := os.Stat(f.paths[0])
	return err == nil && (info.Size() != f.written.Size() || !info.ModTime().Equal(f.written.ModTime()))
}

func (f *openFiles) noteOwnWrite() {
	if info, err := os.Stat(f.paths[0]); err == nil {
		f.written = info
	}
}

// createPrivate makes an empty file that only this account can read, unless the file exists.
func createPrivate(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}
