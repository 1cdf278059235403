package download_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"larmor/services/internal/download"
	"larmor/services/internal/rundir"
)

var runFiles = []string{rundir.TimesFile, "bin.cgyro.ky_flux", rundir.EventsFile, rundir.DeckFile, "out.cgyro.prec", rundir.SummaryFile}

// fetched returns a place that has received a run, each of whose files holds the job's name.
func fetched(t *testing.T, target, job string) *download.Place {
	t.Helper()
	place, err := download.Open(target)
	require.NoError(t, err)
	for _, name := range runFiles {
		require.NoError(t, place.Add(name, func(path string) error { return os.WriteFile(path, []byte(job), 0o600) }))
	}
	return place
}

func withFirstJob(t *testing.T) string {
	t.Helper()
	target := t.TempDir()
	place := fetched(t, target, "first")
	defer place.Close()
	_, err := place.Commit(false)
	require.NoError(t, err)
	return target
}

func textsIn(t *testing.T, folder string) map[string]string {
	t.Helper()
	files, err := rundir.Dir(folder).List()
	require.NoError(t, err)
	texts := map[string]string{}
	for _, file := range files {
		text, err := os.ReadFile(filepath.Join(folder, file.Name()))
		require.NoError(t, err)
		texts[file.Name()] = string(text)
	}
	return texts
}

func TestADownloadThatEndsWhileFetchingChangesNothing(t *testing.T) {
	target := withFirstJob(t)
	before := textsIn(t, target)
	place := fetched(t, target, "second")
	_, err := download.Open(target)
	require.ErrorIs(t, err, download.ErrBusy)
	require.Error(t, place.Add("out.cgyro.freq", func(string) error { return errors.New("interrupted") }))
	for _, name := range []string{"../outside", "earlier-001/../../outside", "notes/mine"} {
		require.ErrorIs(t, place.Add(name, nil), rundir.ErrBadName)
	}
	place.Close()
	assert.Equal(t, before, textsIn(t, target))
	assert.NoDirExists(t, filepath.Join(target, ".download"))
}

func TestOneThatEndsWhileMovingLeavesNothingThatPassesForARun(t *testing.T) {
	target := withFirstJob(t)
	before := textsIn(t, target)
	place := fetched(t, target, "second")
	defer place.Close()
	require.NoError(t, os.Remove(filepath.Join(target, ".download", "out.cgyro.prec")))
	aside, err := place.Commit(true)
	require.Error(t, err)
	assert.Equal(t, before, textsIn(t, aside))
	assert.Equal(t, map[string]string{"bin.cgyro.ky_flux": "second", rundir.EventsFile: "second"}, textsIn(t, target))
}
