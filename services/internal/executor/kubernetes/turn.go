package kubernetes

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"larmor/services/internal/rundir"
)

// turn is a job's place in a pack: a hidden file in its run directory, whose name says how far it has
// come. The service and containers/mpijob/bin/larmor-pack each change that only by renaming or removing
// the file, so they cannot both win it.
type turn struct {
	dir  rundir.Dir
	pack string
}

// The stages of a turn, in their order.
const (
	// turnOffered is the service's request. The file holds an argument for the solver.
	turnOffered = "offered"
	// turnWaiting means that the pod has come up and seen it.
	turnWaiting = "waiting"
	turnRunning = "running"
	// turnEnded means that the solver has exited. The file then says how.
	turnEnded = "ended"
)

// Files beside a running turn's, with which the service asks for a signal to its solver.
const (
	stopRequest = "stop"
	killRequest = "kill"
)

func (t turn) file(suffix string) string { return ".turn-" + t.pack + "." + suffix }

func (t turn) path(suffix string) string { return filepath.Join(string(t.dir), t.file(suffix)) }

// stage is empty if there is no such turn. Looking in their order cannot miss one that is moving on.
func (t turn) stage() (string, error) {
	for _, stage := range []string{turnOffered, turnWaiting, turnRunning, turnEnded} {
		if file, err := t.dir.Open(t.file(stage)); err == nil {
			return stage, file.Close()
		} else if !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	return "", nil
}

func (t turn) offer(argument string) error {
	const draft = "draft"
	if stage, err := t.stage(); stage != "" || err != nil {
		return err
	}
	if err := errors.Join(t.remove(draft), t.write(draft, argument+"\n")); err != nil {
		return err
	}
	return os.Rename(t.path(draft), t.path(turnOffered))
}

func (t turn) write(suffix, text string) error {
	file, err := t.dir.Append(t.file(suffix))
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

func (t turn) remove(suffixes ...string) error {
	for _, suffix := range suffixes {
		if err := os.Remove(t.path(suffix)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// withdraw takes back a turn that has not begun, or else makes the request of its solver. It reports
// whether that is running.
func (t turn) withdraw(request string) (isRunning bool, err error) {
	// A removal misses a name that an NFS client remembers as absent, so only the stage shows its effect.
	for range 3 {
		switch stage, err := t.stage(); {
		case err != nil || stage == "" || stage == turnEnded:
			return false, err
		case stage == turnRunning:
			return true, t.write(request, "")
		}
		if err := t.remove(turnOffered, turnWaiting); err != nil {
			return false, err
		}
	}
	return false, errors.New("its turn in a pod cannot be taken back yet")
}
