package solver

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/prometheus/procfs"
)

// RequestStop asks the run that the process pid launched to write a checkpoint and exit. It reports
// whether a rank was ready to hear it; if none was, ask again soon. Asking twice does no harm.
//
// It signals the ranks themselves, because some builds of mpirun do not pass SIGUSR1 on.
func (p Program) RequestStop(pid int) bool {
	heard := false
	for _, process := range Family(pid) {
		// The kernel cuts a process's name short, and the program may be a script that starts the solver.
		isRank := process.Comm == programName || process.Comm == fmt.Sprintf("%.15s", filepath.Base(string(p)))
		if isRank && catchesStop(process.PID) {
			heard = syscall.Kill(process.PID, syscall.SIGUSR1) == nil || heard
		}
	}
	return heard
}

// Kill ends the process pid and its descendants at once.
func Kill(pid int) {
	for _, process := range Family(pid) {
		_ = syscall.Kill(process.PID, syscall.SIGKILL) // it may have just ended
	}
}

// Family returns the process pid and its descendants.
func Family(pid int) []procfs.ProcStat {
	all := Processes()
	members := slices.DeleteFunc(slices.Clone(all), func(p procfs.ProcStat) bool { return p.PID != pid })
	for i := 0; i < len(members); i++ {
		for _, process := range all {
			if process.PPID == members[i].PID {
				members = append(members, process)
			}
		}
	}
	return members
}

// Processes returns those of the machine that have not ended.
func Processes() []procfs.ProcStat {
	all, _ := procfs.AllProcs() // without /proc, no process can be found
	living := make([]procfs.ProcStat, 0, len(all))
	for _, process := range all {
		// A process whose first thread has ended still holds its files while others are ending.
		if stat, err := process.Stat(); err == nil && (stat.State != "Z" || stat.NumThreads > 1) {
			living = append(living, stat)
		}
	}
	return living
}

// catchesStop reports whether the process has its handler yet. Before that, the signal would kill it.
func catchesStop(pid int) bool {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return false
	}
	_, rest, _ := strings.Cut(string(status), "SigCgt:")
	mask, _, _ := strings.Cut(rest, "\n")
	caught, err := strconv.ParseUint(strings.TrimSpace(mask), 16, 64)
	return err == nil && caught&(1<<(syscall.SIGUSR1-1)) != 0
}
