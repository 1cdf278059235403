package benchmark

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"larmor/services/internal/rundir"
)

func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o700))
	}
	return root
}

func TestCGYROsTimeIsItsTotalAfterTheFirstPrintStep(t *testing.T) {
	files := map[string]string{
		"out.cgyro.timing": "Setup time\n input str_init\n 0.500 1.500\nRun time\n str io TOTAL\n 1.0 1.0 99.0\n 1.0 1.0 10.0\n 1.0 1.0 30.0\n",
		"out.cgyro.prec":   "1.5E-05\n2.5E-05\n",
	}
	run, err := readCGYRO(rundir.Dir(writeFiles(t, files)), 5)
	require.NoError(t, err)
	assert.Equal(t, &Run{Backend: "cpu", Steps: 15, TimedSteps: 10, StepSeconds: 4, SetupSeconds: 2, Checksums: []float64{1.5e-5, 2.5e-5}}, run)

	files["out.cgyro.info"] = "INFO: (CGYRO) Fine\nERROR: (CGYRO) Too many ranks\nMore\n"
	_, err = readCGYRO(rundir.Dir(writeFiles(t, files)), 5)
	require.EqualError(t, err, "(CGYRO) Too many ranks")
	_, err = readCGYRO(rundir.Dir(t.TempDir()), 5)
	assert.ErrorContains(t, err, "out.cgyro.timing")
}

func TestCGYROsParserIsFoundBesideItOrInGACODE(t *testing.T) {
	t.Setenv("GACODE_ROOT", "")
	root := writeFiles(t, map[string]string{"cgyro/src/cgyro": "", "cgyro/bin/cgyro": "", cgyroParser: ""})
	found, err := FindCGYRO(filepath.Join(root, "cgyro/src/cgyro"))
	require.NoError(t, err)
	assert.Equal(t, root, found.root)

	_, err = FindCGYRO(filepath.Join(root, "cgyro/bin/cgyro"))
	require.ErrorContains(t, err, "launch script")
	_, err = FindCGYRO(root)
	require.ErrorContains(t, err, "not an executable file")

	copied := filepath.Join(writeFiles(t, map[string]string{"cgyro": ""}), "cgyro")
	_, err = FindCGYRO(copied)
	require.ErrorContains(t, err, "$GACODE_ROOT")
	t.Setenv("GACODE_ROOT", root)
	found, err = FindCGYRO(copied)
	require.NoError(t, err)
	assert.Equal(t, root, found.root)
}
