package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// checkOutputPath keeps a slip, such as naming a deck, from replacing a file of another kind.
func checkOutputPath(path string, extensions ...string) error {
	isOfKind := slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
	if info, err := os.Lstat(path); err == nil && (!info.Mode().IsRegular() || !isOfKind) {
		return badInput("%s is there already, and is no %s file: give another name with --output", path, extensions[0])
	}
	if err := unix.Access(filepath.Dir(path), unix.W_OK); err != nil {
		return badInput("cannot write in %s (%v): give another place with --output", filepath.Dir(path), err)
	}
	return nil
}
