package rundir

import (
	"errors"
	"os"

	v1 "larmor/services/gen/larmor/v1"
)

// Scratch makes a temporary directory that holds the deck. The caller removes it.
func Scratch(deck *v1.Deck) (Dir, error) {
	path, err := os.MkdirTemp("", "larmor-")
	if err != nil {
		return "", err
	}
	if err := Dir(path).WriteDeck(deck); err != nil {
		return "", errors.Join(err, Dir(path).Remove())
	}
	return Dir(path), nil
}

// InScratch calls use with a Scratch directory, which lasts as long as that call.
func InScratch(deck *v1.Deck, use func(Dir) error) error {
	dir, err := Scratch(deck)
	if err != nil {
		return err
	}
	defer dir.Remove() //nolint:errcheck // it is among the temporary files
	return use(dir)
}
