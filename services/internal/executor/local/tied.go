package local

import (
	"context"
	"os"
	"time"

	"larmor/services/internal/executor"
	"larmor/services/internal/solver"
)

// Tied is an executor.Executor whose launches get SIGTERM if this program dies. So it needs no files.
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
	command, log, err := t.command(launch)
	if err != nil {
		return err
	}
	defer log.Close()
	command.ExtraFiles = []*os.File{t.lock}
	ended, err := solver.StartChild(command)
	if err == nil {
		t.remember(launch, command.Process.Pid, func() error { return <-ended })
	}
	return err
}

// Observe implements executor.Executor.
func (t *Tied) Observe(_ context.Context, launch executor.Launch) (executor.Status, error) {
	status, _ := t.recall(launch)
	return status, nil
}

// Stop implements executor.Executor.
func (t *Tied) Stop(_ context.Context, launch executor.Launch) error {
	if status, pid := t.recall(launch); status.Phase == executor.Alive {
		t.program.RequestStop(pid)
	}
	return nil
}

// Remove implements executor.Executor.
func (t *Tied) Remove(_ context.Context, launch executor.Launch) (bool, error) {
	if status, pid := t.recall(launch); status.Phase == executor.Alive {
		solver.Kill(pid)
		return false, nil
	}
	t.children.Delete(nameOf(launch))
	return true, nil
}
