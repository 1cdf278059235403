package rundir_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"larmor/services/internal/rundir"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
}

func TestOnlyPlainFilesOfTheDirectoryOpen(t *testing.T) {
	top := t.TempDir()
	run, outside := filepath.Join(top, "run"), filepath.Join(top, "outside")
	write(t, outside, "private")
	write(t, filepath.Join(run, "out.cgyro.time"), "rows")
	write(t, filepath.Join(run, ".larmor.draft"), "")
	write(t, filepath.Join(run, "folder", "inner"), "")
	require.NoError(t, os.Symlink(outside, filepath.Join(run, "absolute")))
	require.NoError(t, os.Symlink("../outside", filepath.Join(run, "relative")))
	require.NoError(t, os.Symlink(top, filepath.Join(run, "up")))
	require.NoError(t, syscall.Mkfifo(filepath.Join(run, "pipe"), 0o600))
	dir := rundir.Dir(run)

	for want, names := range map[error][]string{
		fs.ErrNotExist:    {"absolute", "relative", "up", "pipe", "folder", "missing"},
		rundir.ErrBadName: {"", ".", "..", "../outside", outside, "up/outside", "folder/inner", "a\x00b", strings.Repeat("a", 256)},
	} {
		for _, name := range names {
			_, err := dir.Open(name)
			require.ErrorIs(t, err, want, "%q", name)
			assert.NotContains(t, err.Error(), run, "the service's paths are its own business")
		}
	}
	for _, name := range []string{"absolute", "relative", "pipe"} {
		_, err := dir.Append(name)
		require.ErrorIs(t, err, fs.ErrNotExist, name)
	}
	files, err := dir.List()
	require.NoError(t, err)
	require.Len(t, files, 1)
	assert.Equal(t, "out.cgyro.time", files[0].Name())
	size, err := dir.Size("out.cgyro.time")
	require.NoError(t, err)
	assert.EqualValues(t, len("rows"), size)
}

func TestALinkIsARunDirectoryOnlyIfAUserNamesIt(t *testing.T) {
	top := t.TempDir()
	write(t, filepath.Join(top, "real", "file"), "text")
	link := filepath.Join(top, "link")
	require.NoError(t, os.Symlink("real", link))

	_, err := rundir.Dir(link).Open("file")
	require.ErrorIs(t, err, fs.ErrNotExist)
	files, err := rundir.Dir(link).List()
	require.NoError(t, err)
	assert.Empty(t, files)

	resolved, err := rundir.Resolve(link)
	require.NoError(t, err)
	files, err = resolved.List()
	require.NoError(t, err)
	assert.Len(t, files, 1)

	_, err = rundir.Resolve(filepath.Join(link, "file"))
	assert.ErrorContains(t, err, "is not a directory")
}

func TestReadDeck(t *testing.T) {
	for name, test := range map[string]struct{ text, want, complaint string }{
		"as it was typed":     {text: "\uFEFFKY = 0.3\r\n", want: "KY = 0.3\r\n"},
		"UTF-16":              {text: "\xff\xfeQ\x00=\x002\x00", want: "Q=2"},
		"UTF-16, big-endian":  {text: "\xfe\xff\x00Q\x00=\x002", want: "Q=2"},
		"a Latin-1 comment":   {text: "KY=0.3 # r\xe9sum\xe9\n", want: "KY=0.3 # r?sum?\n"},
		"at the size limit":   {text: strings.Repeat("\xff#", rundir.MaxDeckBytes/2), want: strings.Repeat("?#", rundir.MaxDeckBytes/2)},
		"over the size limit": {text: strings.Repeat("#", rundir.MaxDeckBytes+1), complaint: "input.cgyro: is over the limit of 1 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			path := t.TempDir()
			write(t, filepath.Join(path, rundir.DeckFile), test.text)
			deck, err := rundir.ReadDeck(path)
			if test.complaint != "" {
				require.ErrorContains(t, err, test.complaint)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, test.want, deck.GetInputCgyro())
		})
	}
	_, err := rundir.ReadDeck(t.TempDir())
	assert.ErrorContains(t, err, "input.cgyro: no such file")
}

func TestTheTimesAreCopiedFirst(t *testing.T) {
	names := rundir.InCopyOrder([]string{"a", "out.cgyro.time", "z"}, func(name string) string { return name })
	assert.Equal(t, []string{"out.cgyro.time", "a", "z"}, names)
}
