package kubernetes

import (
	"cmp"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	kubeflow "github.com/kubeflow/mpi-operator/pkg/apis/kubeflow/v2beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/events"
	"larmor/services/internal/executor"
	"larmor/services/internal/rundir"
	"larmor/services/internal/solver"
	"larmor/services/internal/testkit"
)

func TestAPackedJobsStatus(t *testing.T) {
	seen := func(pod *corev1.Pod, conditions ...kubeflow.JobConditionType) view {
		job := newJob(conditions...)
		delete(job.Spec.MPIReplicaSpecs, kubeflow.MPIReplicaTypeWorker)
		return view{job: job, pods: []*corev1.Pod{pod}, warnings: func(string) []*corev1.Event { return nil }}
	}
	up, draining, dead := seen(running(launcherRole)), seen(running(launcherRole), kubeflow.JobFailed), seen(failed(launcherRole, "OOMKilled", 137, ""), kubeflow.JobFailed)
	const death = "pod a-launcher failed: OOMKilled, with status 137"
	for name, example := range map[string]struct {
		seen  view
		stage string
		want  executor.Status
	}{
		"not started":                {up, "", executor.Status{Phase: executor.Absent}},
		"its MPIJob is still to be":  {view{}, turnOffered, executor.Status{Phase: executor.Absent}},
		"behind others":              {up, turnWaiting, executor.Status{Phase: executor.Alive, Reason: "waiting for its turn in a pod"}},
		"over while others go on":    {up, turnEnded, executor.Status{Phase: executor.Ended, Reason: "exit status 3"}},
		"writing its checkpoint":     {draining, turnRunning, executor.Status{Phase: executor.Alive}},
		"killed with its pod":        {dead, turnRunning, executor.Status{Phase: executor.Ended, Reason: death}},
		"left waiting by a dead pod": {dead, turnWaiting, executor.Status{Phase: executor.Ended, Reason: death, IsPassedOver: true}},
		"in a pod that never began":  {dead, turnOffered, executor.Status{Phase: executor.Ended, Reason: death}},
	} {
		assert.Equal(t, example.want, example.seen.packedStatus(example.stage, "exit status 3"), name)
	}
}

// asThePodSees returns a temporary folder's other path, where tests/nfs gives the pod a client of its own.
func asThePodSees(dir rundir.Dir) string {
	return strings.Replace(string(dir), os.TempDir(), cmp.Or(os.Getenv("LARMOR_POD_TMPDIR"), os.TempDir()), 1)
}

func TestTheRealScriptGivesEachItsTurn(t *testing.T) {
	program := cmp.Or(os.Getenv("LARMOR_PACK"), "../../../../containers/mpijob/bin/larmor-pack")
	script := exec.CommandContext(t.Context(), program, "--id", "p", "--at-once", "2", "--log", rundir.LogFile)
	script.Env, script.Stderr = append(os.Environ(), "OMP_NUM_THREADS=1"), t.Output()
	add := func(until float64, lines ...string) turn {
		added := turn{rundir.Dir(t.TempDir()), "p"}
		require.NoError(t, added.dir.WriteDeck(testkit.Deck(append(lines, "PRINT_STEP=1000")...)))
		require.NoError(t, added.offer(solver.Until(until)))
		script.Args = append(script.Args, "--run", asThePodSees(added.dir))
		return added
	}
	bad, short, stopped, killed := add(1, "N_XI=3"), add(1), add(testkit.Never), add(testkit.Never)
	withdrawn, first, second, last := add(1), add(testkit.Never), add(testkit.Never), add(1)
	script.Args = append(script.Args, "--", string(testkit.Solver(t)), "--backend=cpu")
	require.NoError(t, script.Start())

	stageOf := func(of turn) string {
		stage, err := of.stage()
		require.NoError(t, err)
		return stage
	}
	awaitSteps := func(of turn) {
		testkit.Await(t, "steps", func() (isStepping bool) {
			_, _ = events.Scan(of.dir, 0, func(event *v1.Event) { isStepping = isStepping || event.GetStarted() != nil })
			return isStepping
		})
	}
	withdraw := func(of turn, request string, wantRunning bool) {
		isRunning, err := of.withdraw(request)
		require.NoError(t, err)
		require.Equal(t, wantRunning, isRunning)
	}
	awaitSteps(stopped)
	awaitSteps(killed)
	require.NoError(t, short.offer("again"))
	assert.Equal(t, []string{turnEnded, turnWaiting}, []string{stageOf(short), stageOf(withdrawn)})
	withdraw(withdrawn, stopRequest, false)
	withdraw(stopped, stopRequest, true)
	withdraw(killed, killRequest, true)
	awaitSteps(first)
	awaitSteps(second)
	require.NoError(t, script.Process.Signal(syscall.SIGTERM))
	require.ErrorContains(t, script.Wait(), "exit status 75")

	for of, status := range map[turn]string{bad: "2", short: "0", stopped: "75", killed: "137", first: "75", second: "75"} {
		assert.Equal(t, "exit status "+status, of.dir.LastLines(of.file(turnEnded)))
	}
	assert.Contains(t, bad.dir.LastLines(rundir.LogFile), "N_XI")
	assert.Equal(t, []string{"", turnWaiting}, []string{stageOf(withdrawn), stageOf(last)})
	assert.Empty(t, withdrawn.dir.LastLines(rundir.EventsFile)+last.dir.LastLines(rundir.EventsFile))
}
