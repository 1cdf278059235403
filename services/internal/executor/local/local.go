// Package local runs jobs as processes of this machine.
//
// A launch is a session of its own, so that it outlives the service. It has a file, whose lock its
// first process inherits and into which that process writes its pid. So whenever the service is
// killed, the next can tell a launch that never began from one that runs and one that has ended.
package local

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/prometheus/procfs"

	"larmor/services/internal/executor"
	"larmor/services/internal/rundir"
	"larmor/services/internal/solver"
)

// Executor implements executor.Executor.
type Executor struct {
	program solver.Program
	machine executor.Machine
	// folder holds the launches' files.
	folder string
	// children maps the file of each launch that this service started to its *child.
	children sync.Map
}

type child struct {
	ended chan struct{}
	// err is set before ended is closed.
	err error
}

// New returns an executor that keeps its own files in folder, which must be on a local disk.
func New(program solver.Program, machine executor.Machine, folder string) (*Executor, error) {
	return &Executor{program: program, machine: machine, folder: folder}, os.MkdirAll(folder, 0o700)
}

// Capacity implements executor.Executor.
func (e *Executor) Capacity() executor.Capacity {
	return executor.Capacity{Name: "local", Jobs: int(e.machine.Cores), Machine: &e.machine, Poll: 50 * time.Millisecond}
}

func (e *Executor) path(launch executor.Launch) string {
	return filepath.Join(e.folder, fmt.Sprintf("%s.%d", launch.JobID, launch.Number))
}

// Start implements executor.Executor.
func (e *Executor) Start(_ context.Context, launch executor.Launch) error {
	file, err := os.OpenFile(e.path(launch), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if isFree, err := tryLock(file, syscall.LOCK_EX); err != nil || !isFree || readPID(file) != 0 {
		return err
	}
	log, err := launch.Directory.Append(rundir.LogFile)
	if errors.Is(err, fs.ErrNotExist) {
		return executor.Refuse("the run directory is gone, or its %s is not a plain file", rundir.LogFile)
	} else if err != nil {
		return err
	}
	defer log.Close()

	allocation := launch.Allocation
	command := e.program.Command(solver.Launch{
		Ranks:          allocation.GetRanks(),
		ThreadsPerRank: allocation.GetThreadsPerRank(),
		Args:           []string{string(launch.Directory), "--backend", solver.BackendName(allocation.GetBackend()), launch.EndFlag()},
	})
	if command.Err != nil {
		return executor.Refuse("the solver cannot be launched: %v", command.Err)
	}
	// The script is a constant. The command is only its arguments.
	command.Args = append([]string{"sh", "-c", `echo $$ >&3 && exec "$@"`, "sh", command.Path}, command.Args[1:]...)
	command.Path = "/bin/sh"
	command.Env = append(command.Env, "CUDA_VISIBLE_DEVICES="+strings.Join(launch.GPUs, ","))
	command.Dir, command.Stdout, command.Stderr, command.ExtraFiles = string(launch.Directory), log, log, []*os.File{file}
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := command.Start(); err != nil {
		return err
	}
	started := &child{ended: make(chan struct{})}
	e.children.Store(e.path(launch), started)
	go func() {
		started.err = command.Wait()
		close(started.ended)
	}()
	return nil
}

// Observe implements executor.Executor.
func (e *Executor) Observe(_ context.Context, launch executor.Launch) (executor.Status, error) {
	if known, ok := e.children.Load(e.path(launch)); ok {
		return known.(*child).status(), nil
	}
	pid, isLocked, err := e.inspect(launch)
	switch {
	case isLocked:
		return executor.Status{Phase: executor.Alive}, err
	case pid != 0:
		return executor.Status{Phase: executor.Ended}, err
	default:
		return executor.Status{Phase: executor.Absent}, err
	}
}

func (c *child) status() executor.Status {
	select {
	case <-c.ended:
		if c.err != nil {
			return executor.Status{Phase: executor.Ended, Reason: c.err.Error()}
		}
		return executor.Status{Phase: executor.Ended}
	default:
		return executor.Status{Phase: executor.Alive}
	}
}

// Stop implements executor.Executor.
func (e *Executor) Stop(_ context.Context, launch executor.Launch) error {
	pid, isLocked, err := e.inspect(launch)
	if isLocked && pid != 0 {
		e.program.RequestStop(pid)
	}
	return err
}

// Remove implements executor.Executor.
func (e *Executor) Remove(_ context.Context, launch executor.Launch) (bool, error) {
	pid, isLocked, err := e.inspect(launch)
	if err != nil {
		return false, err
	}
	// Ranks outlive a killed mpirun for a while, and do not hold the lock.
	left := members(pid, launch.Directory, isLocked)
	for _, member := range left {
		_ = syscall.Kill(member, syscall.SIGKILL) // it may have just ended
	}
	if isLocked || len(left) > 0 {
		return false, nil
	}
	e.children.Delete(e.path(launch))
	if err := os.Remove(e.path(launch)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	return true, nil
}

// members returns the processes of the session that pid began. Once the lock is free, that pid may
// have gone to a stranger, as after a reboot, so then a member must also work in the run directory.
func members(pid int, dir rundir.Dir, isLocked bool) []int {
	if pid == 0 {
		return nil
	}
	resolved, _ := filepath.EvalSymlinks(string(dir))
	var found []int
	for _, process := range solver.Processes() {
		if process.Session == pid && (isLocked || worksIn(process.PID, resolved)) {
			found = append(found, process.PID)
		}
	}
	return found
}

func worksIn(pid int, path string) bool {
	process, err := procfs.NewProc(pid)
	if err != nil {
		return false
	}
	directory, err := process.Cwd()
	return err == nil && path != "" && directory == path
}

// inspect reads a launch's file. The pid is 0 if no process has been started.
func (e *Executor) inspect(launch executor.Launch) (pid int, isLocked bool, err error) {
	file, err := os.Open(e.path(launch))
	if errors.Is(err, fs.ErrNotExist) {
		return 0, false, nil
	} else if err != nil {
		return 0, false, err
	}
	defer file.Close()
	isFree, err := tryLock(file, syscall.LOCK_SH)
	if isFree {
		// Closing would not be enough, if another goroutine has just forked.
		err = syscall.Flock(int(file.Fd()), syscall.LOCK_UN)
	}
	return readPID(file), !isFree, err
}

func tryLock(file *os.File, kind int) (bool, error) {
	err := syscall.Flock(int(file.Fd()), kind|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return false, nil
	}
	return err == nil, os.NewSyscallError("flock", err)
}

func readPID(file *os.File) int {
	text, _ := io.ReadAll(io.NewSectionReader(file, 0, 32))
	pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	return pid
}
