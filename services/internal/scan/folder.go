package scan

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/rundir"
)

// What a scan's directory holds.
const (
	ScanFile     = "scan.json"
	CSVFile      = "table.csv"
	JSONFile     = "table.json"
	PlotFile     = "plot.html"
	PointsFolder = "points"
	// AnswersFile has the answers of the points that have no folder.
	AnswersFile = "answers.jsonl"
	// DeckFolder has the deck that `larmor scan` was last given, which tells a change of it from an edit of a point's.
	DeckFolder = ".deck"
	// LockFile is locked by `larmor scan` and by its solvers, until the last of them has ended.
	LockFile = ".lock"
)

// Entries returns the names of all that belongs to a scan in its directory. The one that marks it is last.
func Entries() []string {
	return []string{PointsFolder, AnswersFile, DeckFolder, CSVFile, JSONFile, PlotFile, rundir.ReportFile, rundir.ExportFile, ScanFile}
}

const longestFolderName = 255

// FolderName is a point's label or, if that is too long for a file system, a digest of it. It must not change.
func FolderName(label string) string {
	if len(label) <= longestFolderName {
		return label
	}
	return fmt.Sprintf("point-%.10x", sha256.Sum256([]byte(label)))
}

// PointDir returns the run directory of a point, in the scan's directory at path.
func PointDir(path, label string) rundir.Dir {
	return rundir.Dir(filepath.Join(path, PointsFolder, FolderName(label)))
}

// Load reads a scan's directory as it was last saved. The error is fs.ErrNotExist if path is not one.
func Load(path string) (*v1.Scan, error) {
	file := filepath.Join(path, ScanFile)
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	scan := new(v1.Scan)
	if err := (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(text, scan); err != nil {
		return nil, &InvalidError{fmt.Errorf("%s: %w", file, err)}
	}
	if scan.GetVersion() < firstVersion || scan.GetVersion() > AnswersVersion {
		return nil, &InvalidError{fmt.Errorf("%s has version %d, and this Larmor reads up to version %d", file, scan.GetVersion(), AnswersVersion)}
	}
	for _, point := range scan.GetPoints() {
		if rundir.CheckName(FolderName(point.GetLabel())) != nil || len(point.GetValues()) != len(scan.GetAxes()) {
			return nil, &InvalidError{fmt.Errorf("%s: the point %.60q does not suit the axes", file, point.GetLabel())}
		}
	}
	return scan, nil
}

// CheckFolder returns an InvalidError unless a scan can be written at path with no harm to what is there.
func CheckFolder(path string) error {
	entries, err := os.ReadDir(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return &InvalidError{err}
	}
	if _, err := Load(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			return &InvalidError{fmt.Errorf("%s is not a scan's directory, and is not empty: name another", path)}
		}
	}
	return nil
}

// Save writes the scan and its table in the directory at path.
func Save(path string, scan *v1.Scan) error {
	text, err := protojson.MarshalOptions{Multiline: true}.Marshal(scan)
	if err != nil {
		return err
	}
	table, err := Table(scan)
	if err != nil {
		return err
	}
	// It comes first, because it is what marks the directory as a scan's.
	if err := Replace(filepath.Join(path, ScanFile), string(text)+"\n"); err != nil {
		return err
	}
	return errors.Join(Replace(filepath.Join(path, CSVFile), table.GetCsv()), Replace(filepath.Join(path, JSONFile), table.GetJson()))
}

// Replace writes a file so that a kill leaves either the old one or the new.
func Replace(path, text string) error {
	draft := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".part")
	file, err := os.Create(draft)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err := cmp.Or(err, file.Sync(), file.Close()); err != nil {
		_ = os.Remove(draft) // the first failure is the one to tell of
		return err
	}
	return os.Rename(draft, path)
}
