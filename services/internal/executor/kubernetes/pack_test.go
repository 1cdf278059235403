package kubernetes

import (
	"cmp"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	kubeflow "github.com/kubeflow/mpi-operator/pkg/apis/kubeflow/v2beta1"
	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/events"
	"larmor/services/internal/executor"
	"larmor/services/internal/executor/turn"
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
		stage turn.Stage
		want  executor.Status
	}{
		"not started":                {up, "", executor.Status{Phase: executor.Absent}},
		"its MPIJob is still to be":  {view{}, turn.Offered, executor.Status{Phase: executor.Absent}},
		"behind others":              {up, turn.Waiting, executor.Status{Phase: executor.Alive, Reason: "waiting for its turn in a pod"}},
		"over while others go on":    {up, turn.Ended, executor.Status{Phase: executor.Ended, Reason: "exit status 3"}},
		"writing its checkpoint":     {draining, turn.Running, executor.Status{Phase: executor.Alive}},
		"killed with its pod":        {dead, turn.Running, executor.Status{Phase: executor.Ended, Reason: death}},
		"left waiting by a dead pod": {dead, turn.Waiting, executor.Status{Phase: executor.Ended, Reason: death, IsPassedOver: true}},
		"in a pod that never began":  {dead, turn.Offered, executor.Status{Phase: executor.Ended, Reason: death}},
	} {
		assert.Equal(t, example.want, example.seen.packedStatus(example.stage, "exit status 3"), name)
	}
}

// asThePodSees returns a temporary folder's other path, where tests/nfs gives the pod a client of its own.
func asThePodSees(dir rundir.Dir) string {
	return strings.Replace(string(dir), os.TempDir(), cmp.Or(os.Getenv("LARMOR_POD_TMPDIR"), os.TempDir()), 1)
}

// packPod is larmor-pack with the real solver.
type packPod struct {
	*testing.T
	script *exec.Cmd
}

func newPackPod(t *testing.T, atOnce string) packPod {
	t.Helper()
	program := cmp.Or(os.Getenv("LARMOR_PACK"), "../../../../containers/mpijob/bin/larmor-pack")
	script := exec.CommandContext(t.Context(), program, "--id", "p", "--at-once", atOnce)
	script.Env, script.Stderr = append(os.Environ(), "OMP_NUM_THREADS=1"), t.Output()
	return packPod{t, script}
}

func (p packPod) add(until float64, lines ...string) turn.Turn {
	added := turn.Turn{Dir: rundir.Dir(p.TempDir()), Pack: "p"}
	require.NoError(p, added.Dir.WriteDeck(testkit.Deck(append(lines, "PRINT_STEP=1000")...)))
	require.NoError(p, added.Offer(solver.Until(until)))
	p.script.Args = append(p.script.Args, "--run", asThePodSees(added.Dir))
	return added
}

func (p packPod) start() {
	p.script.Args = append(p.script.Args, "--", string(testkit.Solver(p.T)), "--backend=cpu")
	require.NoError(p, p.script.Start())
}

func (p packPod) stageOf(of turn.Turn) turn.Stage {
	stage, err := of.Stage()
	require.NoError(p, err)
	return stage
}

func (p packPod) awaitSteps(turns ...turn.Turn) {
	for _, of := range turns {
		testkit.Await(p.T, "steps", func() (isStepping bool) {
			_, _ = events.Scan(of.Dir, 0, func(event *v1.Event) { isStepping = isStepping || event.GetStarted() != nil })
			return isStepping
		})
	}
}

func (p packPod) terminate() {
	require.NoError(p, p.script.Process.Signal(syscall.SIGTERM))
	require.ErrorContains(p, p.script.Wait(), "exit status 75")
}

func TestTheRealScriptGivesEachItsTurn(t *testing.T) {
	p := newPackPod(t, "2")
	bad, short, stopped, killed := p.add(1, "N_XI=3"), p.add(1), p.add(testkit.Never), p.add(testkit.Never)
	withdrawn, first, second, last := p.add(1), p.add(testkit.Never), p.add(testkit.Never), p.add(1)
	p.start()
	withdraw := func(of turn.Turn, request turn.Request, wantRunning bool) {
		isRunning, err := of.Withdraw(request)
		require.NoError(t, err)
		require.Equal(t, wantRunning, isRunning)
	}
	p.awaitSteps(stopped, killed)
	assert.Len(t, solver.Family(p.script.Process.Pid), 1)
	require.NoError(t, short.Offer("again"))
	assert.Equal(t, []turn.Stage{turn.Ended, turn.Waiting}, []turn.Stage{p.stageOf(short), p.stageOf(withdrawn)})
	withdraw(withdrawn, turn.Stop, false)
	withdraw(stopped, turn.Stop, true)
	withdraw(killed, turn.Kill, true)
	p.awaitSteps(first, second)
	p.terminate()

	const interrupted = "exit status 75"
	for of, ending := range map[turn.Turn]string{bad: "exit status 2", short: "", stopped: interrupted, killed: interrupted, first: interrupted, second: interrupted} {
		assert.Equal(t, turn.Ended, p.stageOf(of))
		assert.Equal(t, ending, of.Ending())
	}
	assert.Contains(t, bad.Dir.LastLines(rundir.LogFile), "N_XI")
	assert.Equal(t, []turn.Stage{turn.None, turn.Waiting}, []turn.Stage{p.stageOf(withdrawn), p.stageOf(last)})
	assert.Empty(t, withdrawn.Dir.LastLines(rundir.EventsFile)+last.Dir.LastLines(rundir.EventsFile))
}

func TestRunsThatAreApartDoNotDieTogether(t *testing.T) {
	p := newPackPod(t, "apart")
	one, other := p.add(testkit.Never), p.add(testkit.Never)
	p.start()
	p.awaitSteps(one, other)
	family := solver.Family(p.script.Process.Pid)
	solver.Kill(family[slices.IndexFunc(family, func(member procfs.ProcStat) bool { return member.Comm == "larmor-solve" })].PID)
	testkit.Await(t, "an end", func() bool { return p.stageOf(one) == turn.Ended || p.stageOf(other) == turn.Ended })
	p.terminate()
	assert.ElementsMatch(t, []string{"exit status 137", "exit status 75"}, []string{one.Ending(), other.Ending()})
}
