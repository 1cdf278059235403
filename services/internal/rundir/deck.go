package rundir

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	v1 "larmor/services/gen/larmor/v1"
)

// The solver's own limits on its input.
const (
	MaxDeckBytes     = 1 << 20
	MaxProfilesBytes = 16 << 20
)

// ReadDeck reads the input in a user's own directory, where the files may be symbolic links.
func ReadDeck(path string) (*v1.Deck, error) {
	deck, err := ReadText(filepath.Join(path, DeckFile), MaxDeckBytes)
	if err != nil {
		return nil, err
	}
	profiles, err := ReadText(filepath.Join(path, ProfilesFile), MaxProfilesBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return &v1.Deck{InputCgyro: deck, InputGacode: profiles}, nil
}

// ReadText reads a file that a user wrote, of at most limit bytes, without its byte-order mark.
func ReadText(path string, limit int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, cause(err))
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, limit+1))
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, cause(err))
	}
	if int64(len(text)) > limit {
		return "", fmt.Errorf("%s: is over the limit of %d MiB", path, limit>>20)
	}
	// Windows may have saved it as UTF-16. Any other encoding can matter only in comments.
	text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	return strings.ToValidUTF8(string(text), "?"), err
}

// WriteDeck puts the input in the directory, which must exist.
func (d Dir) WriteDeck(deck *v1.Deck) error {
	err := os.WriteFile(filepath.Join(string(d), DeckFile), []byte(deck.GetInputCgyro()), 0o666)
	if err != nil || deck.GetInputGacode() == "" {
		return err
	}
	return os.WriteFile(filepath.Join(string(d), ProfilesFile), []byte(deck.GetInputGacode()), 0o666)
}

// Sync waits until the directory, its files and its own name are on the disk.
func (d Dir) Sync() error {
	files, err := d.List()
	if err != nil {
		return err
	}
	for _, file := range files {
		err = errors.Join(err, syncPath(filepath.Join(string(d), file.Name())))
	}
	return errors.Join(err, syncPath(string(d)), syncPath(filepath.Dir(string(d))))
}

func syncPath(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// Remove deletes the directory and all that is in it.
func (d Dir) Remove() error { return os.RemoveAll(string(d)) }
