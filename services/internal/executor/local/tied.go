package local

import (
	"context"
	"os"
	"os/exec"
	"time"

	"larmor/services/internal/executor"
	"larmor/services/internal/executor/turn"
	"larmor/services/internal/solver"
)

// Tied is an executor.Executor whose launches get SIGTERM if this program dies. So it needs no files of its own.
type Tied struct {
	processes
	lock *os.File
}

// NewTied returns an executor whose launches inherit the lock, and so hold it until the last has ended.
func NewTied(program solver.Program, m executor.Machine, lock *os.File) *Tied {
	return &Tied{processes{machine: machine(m), program: program}, lock}
}

// Capacity implements executor.Executor. Nobody watches single events, so they are read at leisure.
func (t *Tied) Capacity() executor.Capacity { return t.capacity(250 * time.Millisecond) }

// Start implements executor.Executor.
func (t *Tied) Start(_ context.Context, launch executor.Launch) error {
	if status, _ := t.recall(launch); status.Phase != executor.Absent {
		return nil
	}
	if !launch.Allocation.GetSharesProcess() {
		return t.startAlone(launch, t.spawn)
	}
	return t.packs.join(t.program, launch, t.spawn, func(shared *child) error {
		t.children.Store(nameOf(launch), shared)
		return nil
	})
}

func (t *Tied) spawn(command *exec.Cmd) (*child, error) {
	command.ExtraFiles = []*os.File{t.lock}
	ended, err := solver.StartChild(command)
	if err != nil {
		return nil, err
	}
	return follow(command.Process.Pid, func() error { return <-ended }), nil
}

// Observe implements executor.Executor.
func (t *Tied) Observe(_ context.Context, launch executor.Launch) (executor.Status, error) {
	return t.packs.observe(launch, func() (executor.Status, error) {
		status, _ := t.recall(launch)
		return status, nil
	})
}

// Stop implements executor.Executor.
func (t *Tied) Stop(_ context.Context, launch executor.Launch) (err error) {
	switch status, pid := t.recall(launch); {
	case status.Phase != executor.Alive:
	case launch.Allocation.GetSharesProcess():
		_, err = turnOf(launch).Withdraw(turn.Stop)
	default:
		t.program.RequestStop(pid)
	}
	return err
}

// Remove implements executor.Executor. A scan kills all its points or none, so it need not spare a pack.
func (t *Tied) Remove(_ context.Context, launch executor.Launch) (gone bool, err error) {
	status, pid := t.recall(launch)
	if gone = status.Phase != executor.Alive; launch.Allocation.GetSharesProcess() {
		gone, err = t.packs.leave(launch, status.Phase)
	}
	if gone {
		t.children.Delete(nameOf(launch))
	} else {
		solver.Kill(pid)
	}
	return gone, err
}

// Close waits for the packs to end, once every launch has been removed.
func (t *Tied) Close() error {
	t.packs.makeRoom()
	return nil
}
