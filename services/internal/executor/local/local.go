package local

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/prometheus/procfs"

	"larmor/services/internal/executor"
	"larmor/services/internal/rundir"
	"larmor/services/internal/solver"
)

// Executor is an executor.Executor whose launches outlive the service, each in a session of its own.
//
// A launch has a file, whose lock its first process inherits and into which that process writes its pid. So
// whenever the service is killed, the next can tell a launch that never began from one that runs and one that has ended.
type Executor struct {
	processes
	// folder holds the launches' files.
	folder string
}

// New returns an executor that keeps its own files in folder, which must be on a local disk.
func New(program solver.Program, m executor.Machine, folder string) (*Executor, error) {
	return &Executor{processes{machine: machine(m), program: program}, folder}, os.MkdirAll(folder, 0o700)
}

// Capacity implements executor.Executor.
func (e *Executor) Capacity() executor.Capacity { return e.capacity(50 * time.Millisecond) }

func (e *Executor) path(launch executor.Launch) string {
	return filepath.Join(e.folder, nameOf(launch))
}

// Start implements executor.Executor.
func (e *Executor) Start(_ context.Context, launch executor.Launch) error {
	file, err := os.OpenFile(e.path(launch), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if isFree, err := solver.LockForChildren(file); !isFree || e.readPID(launch) != 0 {
		return err
	}
	command, log, err := e.command(launch)
	if err != nil {
		return err
	}
	defer log.Close()
	// The script is a constant. The command is only its arguments.
	command.Args = append([]string{"sh", "-c", `echo $$ >&3 && exec "$@"`, "sh", command.Path}, command.Args[1:]...)
	command.Path = "/bin/sh"
	command.Dir, command.ExtraFiles = string(launch.Directory), []*os.File{file}
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := command.Start(); err != nil {
		return err
	}
	e.remember(launch, command.Process.Pid, command.Wait)
	return nil
}

// Observe implements executor.Executor.
func (e *Executor) Observe(_ context.Context, launch executor.Launch) (executor.Status, error) {
	if status, _ := e.recall(launch); status.Phase != executor.Absent {
		return status, nil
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
	e.children.Delete(nameOf(launch))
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
	lock := flock.New(e.path(launch), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	isFree, err := lock.TryRLock()
	if errors.Is(err, fs.ErrNotExist) {
		return 0, false, nil
	} else if err != nil {
		return 0, false, err
	}
	return e.readPID(launch), !isFree, nil
}

func (e *Executor) readPID(launch executor.Launch) int {
	text, _ := os.ReadFile(e.path(launch))
	pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	return pid
}
