package server

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"larmor/services/internal/executor"
	"larmor/services/internal/testkit"
)

// cluster is an executor whose jobs do not run on this machine.
type cluster struct{ executor.Executor }

func (cluster) Capacity() executor.Capacity { return executor.Capacity{Name: "kubernetes"} }

func TestAClustersVolumeOfRunsStaysOpenToItsPods(t *testing.T) {
	config := Config{Data: t.TempDir(), Executor: cluster{}, Log: testkit.Log(t)}
	require.NoError(t, os.Mkdir(config.runs(), 0o700))
	require.NoError(t, os.Chmod(config.runs(), 0o777))
	require.NoError(t, keepPrivate(config))
	info, err := os.Stat(config.runs())
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o777), info.Mode().Perm())
}
