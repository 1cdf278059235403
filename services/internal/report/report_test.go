package report

import (
	"encoding/base64"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/rundir"
	"larmor/services/internal/testkit"
)

func solve(t *testing.T, dir rundir.Dir) {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), string(testkit.Solver(t)), string(dir), "--backend", "cpu").CombinedOutput()
	require.NoError(t, err, "%s", output)
}

// solved returns a run of five rows, whose deck repeats a key.
func solved(t *testing.T) rundir.Dir {
	t.Helper()
	t.Setenv("OMP_NUM_THREADS", "1")
	dir := rundir.Dir(t.TempDir())
	require.NoError(t, dir.WriteDeck(testkit.Deck("N_XI=6")))
	solve(t, dir)
	return dir
}

func TestAStoredSummaryCountsOnlyWhileItIsCurrent(t *testing.T) {
	dir := solved(t)
	read := func() *v1.StoredRun {
		run, err := ReadRun(t.Context(), dir, testkit.Solver(t))
		require.NoError(t, err)
		return run
	}
	path := filepath.Join(string(dir), rundir.SummaryFile)
	old := []byte(`{"solver": "larmor", "solverVersion": "stored", "rows": 5, "stretches": [{"rows": 5}]}`)
	require.NoError(t, os.WriteFile(path, old, 0o666))
	assert.Equal(t, "stored", read().GetSummary().GetSolverVersion())

	// As when CGYRO goes on with the run.
	solve(t, dir)
	require.NoError(t, os.WriteFile(path, old, 0o666))
	run := read()
	assert.EqualValues(t, 10, run.GetSummary().GetRows())
	require.Len(t, run.GetWarnings(), 1, "those of the latest attempt")
	assert.Contains(t, run.GetWarnings()[0], "N_XI")
}

func TestADamagedFileCostsOnlyItsPlot(t *testing.T) {
	dir := solved(t)
	require.NoError(t, os.WriteFile(filepath.Join(string(dir), "out.cgyro.freq"), []byte(strings.Repeat("x", 5000)), 0o666))
	run, err := ReadRun(t.Context(), dir, testkit.Solver(t))
	require.NoError(t, err)
	assert.Nil(t, run.GetFrequencyHistory())
	assert.NotEmpty(t, run.GetEigenfunction().GetFields())
	assert.Contains(t, strings.Join(run.GetWarnings(), "\n"), "lacks the frequencies")
}

func TestUsersTextAddsNoMarkup(t *testing.T) {
	pageOf := func(text string) string {
		path := filepath.Join(t.TempDir(), "page.html")
		run := &v1.StoredRun{Deck: strings.ToValidUTF8(text, ""), Summary: &v1.RunSummary{Answer: []string{strings.ToValidUTF8(text, "")}}}
		require.NoError(t, WriteRun(path, text, run))
		page, err := os.ReadFile(path)
		require.NoError(t, err)
		return string(page)
	}
	const text = `</title></noscript></script><!--<b a="&amp;">`
	page := pageOf(text + "\xff")
	assert.Equal(t, strings.Count(pageOf("plain"), "<"), strings.Count(page, "<"))
	assert.Equal(t, text+"\uFFFD · Larmor", html.UnescapeString(regexp.MustCompile(`<title>(.*)</title>`).FindStringSubmatch(page)[1]))

	message, err := base64.RawURLEncoding.DecodeString(regexp.MustCompile(`data-message="(.*)"`).FindStringSubmatch(page)[1])
	require.NoError(t, err)
	stored := new(v1.ReportPage)
	require.NoError(t, proto.Unmarshal(message, stored))
	assert.EqualValues(t, 1, stored.GetVersion())
	assert.Equal(t, text, stored.GetRun().GetDeck())
}
