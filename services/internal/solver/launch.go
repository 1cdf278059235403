package solver

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"runtime"
	"slices"
)

// Launch says how to start the solver.
type Launch struct {
	// Ranks is their number. One needs no launcher, and so gets none unless Launcher is set.
	Ranks uint32
	// ThreadsPerRank is left to the solver if zero.
	ThreadsPerRank uint32
	// Launcher replaces mpirun and its flags. It is given -n.
	Launcher []string
	// Args are the solver's own.
	Args []string
}

// Until returns the solver's flag for a run's end.
func Until(time float64) string { return "--until=" + formatFloat(time) }

// From returns the flag that starts a run with the state of the one in another directory.
func From(directory string) string { return "--from=" + directory }

// GoOnFor returns the flag that takes a finished run so much further.
func GoOnFor(duration float64) string { return "--set=MAX_TIME=" + formatFloat(duration) }

// CheckUntil returns an error unless a run's end is absent or one that Until can be given.
func CheckUntil(until *float64) error {
	if until != nil && (!(*until > 0) || math.IsInf(*until, 0)) {
		return fmt.Errorf("until must be a finite time above 0, not %g", *until)
	}
	return nil
}

// Command returns the command, not yet started. Stop it with RequestStop, never with a signal of
// your own: mpirun answers SIGTERM and SIGINT by killing the ranks before they have a checkpoint.
func (p Program) Command(launch Launch) *exec.Cmd {
	return launch.Command(string(p), "--expect-ranks", fmt.Sprint(max(launch.Ranks, 1)))
}

// Command returns the command that launches any MPI program so. Its words come before Args.
func (launch Launch) Command(program ...string) *exec.Cmd {
	words := slices.Concat(program, launch.Args)
	launcher := launch.Launcher
	if launcher == nil && launch.Ranks > 1 {
		launcher = mpirun(launch.Ranks)
	}
	if launcher != nil {
		words = slices.Concat(launcher, []string{"-n", fmt.Sprint(max(launch.Ranks, 1))}, words)
	}
	command := exec.Command(words[0], words[1:]...) //nolint:noctx // a run outlives any context
	command.Env = withThreads(os.Environ(), launch.ThreadsPerRank)
	return command
}

func mpirun(ranks uint32) []string {
	// Bound ranks of different runs would all take the first cores. Open MPI counts cores where the
	// kernel counts hardware threads, so it could refuse ranks that have been found room.
	words := []string{"mpirun", "--bind-to", "none", "--oversubscribe"}
	if int(ranks) > runtime.NumCPU() {
		words = append(words, "--mca", "mpi_yield_when_idle", "1")
	}
	if os.Geteuid() == 0 {
		words = append(words, "--allow-run-as-root")
	}
	return words
}
