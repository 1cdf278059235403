package solver

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
)

// StartChild starts a process that gets SIGTERM if this one dies. The channel receives its result.
func StartChild(process *exec.Cmd) (<-chan error, error) {
	// In a group of its own, mpirun does not get the terminal's Ctrl-C, on which it would kill the ranks.
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
	started, ended := make(chan error), make(chan error, 1)
	go func() {
		// Pdeathsig follows the thread that started the process.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := process.Start()
		if started <- err; err == nil {
			ended <- process.Wait()
		}
	}()
	if err := <-started; err != nil {
		return nil, fmt.Errorf("cannot launch %s: %w", filepath.Base(process.Path), err)
	}
	return ended, nil
}

// LockForChildren tries to lock a file that solvers will inherit, and hold after this process has closed it.
// Package flock cannot do that, since it hides its descriptor and unlocks as it closes.
func LockForChildren(file *os.File) (isFree bool, err error) {
	err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return false, nil
	}
	return err == nil, os.NewSyscallError("flock", err)
}
