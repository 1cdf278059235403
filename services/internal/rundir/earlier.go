package rundir

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

// The files of earlier results have names such as "earlier-001/out.cgyro.time".
var earlierPattern = regexp.MustCompile(`^` + EarlierPrefix + `[0-9]{3,9}$`)

// splitEarlier returns no folder unless the name is that of a file among earlier results.
func splitEarlier(name string) (folder, file string) {
	if folder, file, ok := strings.Cut(name, "/"); ok && earlierPattern.MatchString(folder) {
		return folder, file
	}
	return "", name
}

// CheckFileName returns ErrBadName unless List or ListEarlier could give the name.
func CheckFileName(name string) error {
	_, file := splitEarlier(name)
	return CheckName(file)
}

// ListEarlier is List for the folders of earlier results.
func (d Dir) ListEarlier() ([]fs.FileInfo, error) {
	entries, err := d.entries("")
	if err != nil {
		return nil, err
	}
	var all []fs.FileInfo
	for _, folder := range slices.DeleteFunc(entries, func(entry fs.FileInfo) bool { return !isEarlierFolder(entry) }) {
		files, err := d.files(folder.Name())
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			all = append(all, earlierFile{file, folder.Name()})
		}
	}
	return all, nil
}

func isEarlierFolder(entry fs.FileInfo) bool {
	return entry.IsDir() && earlierPattern.MatchString(entry.Name())
}

type earlierFile struct {
	fs.FileInfo
	folder string
}

func (f earlierFile) Name() string { return path.Join(f.folder, f.FileInfo.Name()) }
