package mpijob

import (
	"testing"

	kubeflow "github.com/kubeflow/mpi-operator/pkg/apis/kubeflow/v2beta1"
	"github.com/kubeflow/mpi-operator/pkg/apis/kubeflow/validation"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/job"
)

const smallNodes = `version: 1
cpu: {image: c, node: {cores: 8, memory: 8Gi}, maxNodes: 2}
cuda: {image: g, node: {cores: 8, memory: 64Gi, gpus: 2, gpuMemory: 79Gi}, maxNodes: 2, nodeSelector: {pool: gpu}}
`

func TestAPackRunsAsManyAtOnceAsANodeOrAGPUHolds(t *testing.T) {
	for name, example := range map[string]struct {
		allocation   *v1.Allocation
		nonlinear    bool
		size, atOnce int
	}{
		"by cores":   {&v1.Allocation{ThreadsPerRank: 2}, false, 50, 4},
		"by memory":  {&v1.Allocation{ThreadsPerRank: 1, MemoryPerRankBytes: 3 * gibibyte}, false, 50, 2},
		"by the GPU": {&v1.Allocation{Backend: cuda, ThreadsPerRank: 1, JobsPerGpu: 4}, false, 50, 4},
		"unshared":   {&v1.Allocation{Backend: cuda, ThreadsPerRank: 1}, false, 50, 1},
		"nonlinear":  {&v1.Allocation{ThreadsPerRank: 1}, true, 8, 8},
	} {
		size, atOnce := parse(t, smallNodes).PackSize(example.allocation, example.nonlinear)
		assert.Equal(t, []int{example.size, example.atOnce}, []int{size, atOnce}, name)
	}
	size, _ := parse(t, smallNodes+"pointsPerPod: 1").PackSize(&v1.Allocation{ThreadsPerRank: 1}, false)
	assert.Zero(t, size)
}

func TestAPacksPodHasOneGPUAndOnlyItsJobsFolders(t *testing.T) {
	pack := &job.Pack{ID: "p", Jobs: []string{"a", "b", "c"}, AtOnce: 2}
	built := parse(t, smallNodes).BuildPack("name", pack, &v1.Allocation{Backend: cuda, Ranks: 1, ThreadsPerRank: 1})
	kubeflow.SetDefaults_MPIJob(built)
	require.Empty(t, validation.ValidateMPIJob(built))
	require.Len(t, built.Spec.MPIReplicaSpecs, 1)
	assert.True(t, *built.Spec.RunLauncherAsWorker)

	pod := built.Spec.MPIReplicaSpecs[kubeflow.MPIReplicaTypeLauncher].Template.Spec
	assert.Equal(t, "gpu", pod.NodeSelector["pool"])
	requests := amounts(pod.Containers[0].Resources.Requests)
	assert.Equal(t, []string{"1", "2", "1Gi"}, []string{requests[GPUResource], requests["cpu"], requests["memory"]})
	var folders []string
	for _, mounted := range pod.Containers[0].VolumeMounts {
		if mounted.Name == runsVolume {
			folders = append(folders, mounted.SubPath)
		}
	}
	assert.Equal(t, pack.Jobs, folders)
}
