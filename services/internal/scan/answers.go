package scan

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"

	v1 "larmor/services/gen/larmor/v1"
)

const storedAnswerVersion = 1

// Answers is a scan's record of the points that have no folder: a line for each, of which the last counts.
// Lines are only added, so a kill can tear none but the last, whose point still has its folder.
type Answers struct {
	path         string
	deck         *v1.Deck
	stored       map[string]*v1.StoredAnswer
	fingerprints map[string][]byte
}

// ReadAnswers reads those of the scan's directory at path, for a scan of this deck.
func ReadAnswers(path string, deck *v1.Deck) (*Answers, error) {
	a := &Answers{filepath.Join(path, AnswersFile), Set(deck, SensitivitiesKey+"=0"), map[string]*v1.StoredAnswer{}, map[string][]byte{}}
	text, err := os.ReadFile(a.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for line := range bytes.Lines(text) {
		stored := new(v1.StoredAnswer)
		if (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(line, stored) != nil {
			continue // its point is run again
		}
		if stored.GetVersion() != storedAnswerVersion {
			return nil, &InvalidError{fmt.Errorf("%s has version %d, and this Larmor reads version %d", a.path, stored.GetVersion(), storedAnswerVersion)}
		}
		a.stored[stored.GetLabel()] = stored
	}
	for label := range a.stored {
		a.fingerprintOf(label)
	}
	return a, nil
}

// fingerprintOf is that of the deck but for the point's own keys. Once it is known it is only read.
func (a *Answers) fingerprintOf(label string) []byte {
	var keys []string
	for setting := range strings.SplitSeq(label, ",") {
		key, _, _ := strings.Cut(setting, "=")
		keys = append(keys, key)
	}
	name := strings.Join(keys, ",")
	if a.fingerprints[name] == nil {
		axes := make([]*v1.ScanAxis, len(keys))
		for i, key := range keys {
			axes[i] = &v1.ScanAxis{Key: key}
		}
		a.fingerprints[name] = Fingerprint(a.deck, axes)
	}
	return a.fingerprints[name]
}

// Of returns the point's answer, or nil if there is none that this deck gave. Several goroutines may call it at once.
func (a *Answers) Of(label string) *v1.RunSummary {
	if a == nil {
		return nil
	}
	if stored := a.stored[label]; stored != nil && bytes.Equal(stored.GetFingerprint(), a.fingerprintOf(label)) {
		return stored.GetAnswer()
	}
	return nil
}

// Stale returns the labels of the answers that another deck gave.
func (a *Answers) Stale() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(a.stored)), func(label string) bool { return a.Of(label) != nil })
}

// DiscardStale rewrites the file without those.
func (a *Answers) DiscardStale() error {
	stale := a.Stale()
	if len(stale) == 0 {
		return nil
	}
	for _, label := range stale {
		delete(a.stored, label)
	}
	var text strings.Builder
	for _, label := range slices.Sorted(maps.Keys(a.stored)) {
		line, err := protojson.Marshal(a.stored[label])
		if err != nil {
			return err
		}
		text.Write(append(line, '\n'))
	}
	return Replace(a.path, text.String())
}

// Add returns when a point's answer is on the disk. That first takes over any sensitivities that only the
// point's earlier answer has.
func (a *Answers) Add(point *v1.ScanPoint) error {
	label := point.GetLabel()
	inheritSensitivities(point.GetAnswer(), a.Of(label))
	stored := &v1.StoredAnswer{Version: storedAnswerVersion, Label: label, Fingerprint: a.fingerprintOf(label), Answer: point.GetAnswer()}
	line, err := protojson.Marshal(stored)
	if err != nil {
		return err
	}
	if err := appendLine(a.path, line); err != nil {
		return err
	}
	a.stored[label] = stored
	return nil
}

func appendLine(path string, line []byte) error {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	last := []byte{'\n'}
	if info, err := file.Stat(); err == nil && info.Size() > 0 {
		_, _ = file.ReadAt(last, info.Size()-1) // the write will fail too
	}
	if last[0] != '\n' {
		line = slices.Concat([]byte{'\n'}, line) // after a torn one
	}
	_, err = file.Write(append(line, '\n'))
	return cmp.Or(err, file.Sync(), file.Close())
}

// AnswerWithoutFolder is Answer for a summary from Answers.
func AnswerWithoutFolder(point *v1.ScanPoint, summary *v1.RunSummary) {
	Answer(point, summary)
	point.HasNoFolder = true
}

// FolderOf returns the name of a point's folder, or nothing if it has none.
func FolderOf(point *v1.ScanPoint) string {
	if point.GetHasNoFolder() {
		return ""
	}
	return FolderName(point.GetLabel())
}
