package benchmark

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/prometheus/procfs"

	"larmor/services/internal/solver"
)

type ending struct {
	output             []byte
	seconds, peakBytes float64
}

// execute runs a process and its children to their end, or kills them when ctx ends.
func execute(ctx context.Context, process *exec.Cmd) (ending, error) {
	var output, complaint bytes.Buffer
	process.Stdout, process.Stderr = &output, &complaint
	process.WaitDelay = time.Second
	began := time.Now()
	ended, err := solver.StartChild(process)
	if err != nil {
		return ending{}, err
	}
	memory := memoryWatch{root: process.Process.Pid, began: began, peaks: map[int]uint64{}}
	for tick := time.Tick(10 * time.Millisecond); ; {
		select {
		case <-tick:
			memory.sample()
		case <-ctx.Done():
			solver.Kill(process.Process.Pid)
			<-ended
			return ending{}, ctx.Err()
		case err := <-ended:
			if process.ProcessState != nil && process.ProcessState.Success() {
				err = nil // a daemon of MPI's may keep the output open
			} else {
				err = fmt.Errorf("%w: %.500s", err, strings.TrimSpace(cmp.Or(complaint.String(), output.String())))
			}
			return ending{output.Bytes(), time.Since(began).Seconds(), memory.total()}, err
		}
	}
}

// memoryWatch follows the kernel's high-water mark of each process of a run, so it misses only what
// a process takes in its last moment.
type memoryWatch struct {
	root          int
	began, search time.Time
	peaks         map[int]uint64
}

func (w *memoryWatch) sample() {
	// Ranks start early, and looking for them reads all of /proc, so that is done ever more rarely.
	if now := time.Now(); now.After(w.search) {
		w.search = now.Add(now.Sub(w.began) / 2)
		for _, member := range solver.Family(w.root) {
			w.peaks[member.PID] += 0
		}
	}
	for pid, peak := range w.peaks {
		if process, err := procfs.NewProc(pid); err == nil {
			status, _ := process.NewStatus() // it may have just ended
			w.peaks[pid] = max(peak, status.VmHWM)
		}
	}
}

func (w *memoryWatch) total() (bytes float64) {
	for _, peak := range w.peaks {
		bytes += float64(peak)
	}
	return bytes
}
