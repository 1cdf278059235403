// Package local runs jobs as processes of this machine. Those of an Executor outlive the program that
// started them, as the service's must. Those of a Tied end with it, as a scan's must.
package local

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"sync"

	"larmor/services/internal/executor"
	"larmor/services/internal/rundir"
	"larmor/services/internal/solver"
)

// processes is what the two executors share.
type processes struct {
	machine
	program solver.Program
	// children maps the name of each launch that this program started to its *child.
	children sync.Map
}

type child struct {
	pid   int
	ended chan struct{}
	// err is set before ended is closed.
	err error
}

// command returns a launch's solver, and the log that it writes, which the caller closes.
func (p *processes) command(launch executor.Launch) (*exec.Cmd, *os.File, error) {
	allocation := launch.Allocation
	command := p.program.Command(solver.Launch{
		Ranks:          allocation.GetRanks(),
		ThreadsPerRank: allocation.GetThreadsPerRank(),
		Args:           []string{string(launch.Directory), "--backend", solver.BackendName(allocation.GetBackend()), launch.EndFlag()},
	})
	if command.Err != nil {
		return nil, nil, executor.Refuse("the solver cannot be launched: %v", command.Err)
	}
	log, err := launch.Directory.Append(rundir.LogFile)
	if errors.Is(err, fs.ErrNotExist) {
		err = executor.Refuse("the run directory is gone, or its %s is not a plain file", rundir.LogFile)
	}
	command.Env = append(command.Env, "CUDA_VISIBLE_DEVICES="+strings.Join(launch.GPUs, ","))
	command.Stdout, command.Stderr = log, log
	return command, log, err
}

// remember keeps track of a launch's first process, whose result wait returns.
func (p *processes) remember(launch executor.Launch, pid int, wait func() error) {
	started := &child{pid: pid, ended: make(chan struct{})}
	p.children.Store(nameOf(launch), started)
	go func() {
		started.err = wait()
		close(started.ended)
	}()
}

// recall returns how a launch that this program started stands, and its pid. Any other is Absent.
func (p *processes) recall(launch executor.Launch) (_ executor.Status, pid int) {
	found, ok := p.children.Load(nameOf(launch))
	if !ok {
		return executor.Status{Phase: executor.Absent}, 0
	}
	known := found.(*child)
	select {
	case <-known.ended:
		if known.err != nil {
			return executor.Status{Phase: executor.Ended, Reason: known.err.Error()}, known.pid
		}
		return executor.Status{Phase: executor.Ended}, known.pid
	default:
		return executor.Status{Phase: executor.Alive, Changed: known.ended}, known.pid
	}
}

func nameOf(launch executor.Launch) string { return fmt.Sprintf("%s.%d", launch.JobID, launch.Number) }
