package local

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"larmor/services/internal/executor"
	"larmor/services/internal/executor/turn"
	"larmor/services/internal/solver"
)

const (
	// packID names the turns of all local packs, so a later service knows it. A run has one launch at a time.
	packID = "local"
	// mostOnCPU keeps a process within the usual limit on open files, and OpenBLAS's on threads.
	mostOnCPU = 64
	// idlePatience is how long a pack waits for another point.
	idlePatience = 3 * time.Second
	// exitPatience is how long one may take to end.
	exitPatience = 5 * time.Second
)

func turnOf(launch executor.Launch) turn.Turn { return turn.Turn{Dir: launch.Directory, Pack: packID} }

// packs is the solvers that small points share: one for each GPU, or for the CPU, and number of threads.
// The scheduler admits each point by itself, and it joins its pack at once. So no point waits for a full
// pack, and none leaves its room idle until others have ended.
type packs struct {
	mutex sync.Mutex
	open  map[string]*pack
}

type pack struct {
	*child
	// feed is the solver's standard input. It exits when that is closed and its runs have ended.
	feed *os.File
	// members maps each launch's directory to a channel that is closed when the solver tells of its end.
	members map[string]chan struct{}
	idle    *time.Timer
}

// join hands a launch to its pack. start begins a solver, and enrol is told which one has the launch.
func (p *packs) join(program solver.Program, launch executor.Launch, start func(*exec.Cmd) (*child, error), enrol func(*child) error) error {
	own := turnOf(launch)
	// A scan that was killed leaves its turns behind.
	if err := own.Clear(); err != nil {
		return err
	}
	if err := own.Offer(launch.EndFlag()); errors.Is(err, fs.ErrNotExist) {
		return executor.Refuse("the run directory is gone")
	} else if err != nil {
		return err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	key := p.keyFor(launch)
	if found := p.open[key]; found == nil || found.hasEnded() {
		p.retireIdle()
		if err := p.begin(key, commandFor(program, launch, "--pack", packID), start); err != nil {
			return errors.Join(err, own.Clear())
		}
	}
	joined := p.open[key]
	if err := enrol(joined.child); err != nil {
		return errors.Join(err, own.Clear())
	}
	joined.members[string(launch.Directory)] = make(chan struct{})
	_, _ = joined.feed.WriteString(string(launch.Directory) + "\x00") // if it has just died, the launch is seen to have ended
	return nil
}

// keyFor names the first pack of the launch's kind that has room, whether or not it exists.
func (p *packs) keyFor(launch executor.Launch) string {
	for number := 0; ; number++ {
		key := fmt.Sprint(launch.Allocation.GetBackend(), launch.Allocation.GetThreadsPerRank(), launch.GPUs, number)
		if found := p.open[key]; found == nil || len(launch.GPUs) > 0 || len(found.members) < mostOnCPU {
			return key
		}
	}
}

func (p *packs) begin(key string, command *exec.Cmd, start func(*exec.Cmd) (*child, error)) error {
	input, feed, err := os.Pipe()
	if err != nil {
		return err
	}
	defer input.Close()
	news, output, err := os.Pipe()
	if err != nil {
		return errors.Join(err, feed.Close())
	}
	defer output.Close()
	command.Stdin, command.Stdout = input, output
	started, err := start(command)
	if err != nil {
		return errors.Join(err, feed.Close(), news.Close())
	}
	begun := &pack{child: started, feed: feed, members: map[string]chan struct{}{}}
	begun.idle = time.AfterFunc(idlePatience, func() {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		if len(begun.members) == 0 && p.open[key] == begun {
			p.retire(key)
		}
	})
	if p.open == nil {
		p.open = map[string]*pack{}
	}
	p.open[key] = begun
	go p.listen(begun, news)
	return nil
}

// listen only spares waits for the next poll. The turns say how things stand.
func (p *packs) listen(to *pack, news *os.File) {
	defer news.Close()
	wake := func(isMeant func(directory string) bool) {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		for directory, changed := range to.members {
			if isMeant(directory) {
				close(changed)
				to.members[directory] = make(chan struct{})
			}
		}
	}
	for lines := bufio.NewScanner(news); lines.Scan(); {
		wake(func(directory string) bool { return strings.HasPrefix(lines.Text(), directory+": ") })
	}
	<-to.ended
	to.feed.Close()
	wake(func(string) bool { return true })
}

func (p *packs) retire(key string) {
	p.open[key].feed.Close()
	delete(p.open, key)
}

// retireIdle frees the memory of the packs that have nothing to do, which the scheduler does not count.
func (p *packs) retireIdle() {
	var leaving []*pack
	for key, found := range p.open {
		if len(found.members) == 0 {
			leaving = append(leaving, found)
			p.retire(key)
		}
	}
	for _, found := range leaving {
		select {
		case <-found.ended:
		case <-time.After(exitPatience):
		}
	}
}

// makeRoom is for before another solver is started, or at the end.
func (p *packs) makeRoom() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.retireIdle()
}

// observe tells how any launch stands, given a way to see how its solver does.
func (p *packs) observe(launch executor.Launch, observeSolver func() (executor.Status, error)) (executor.Status, error) {
	// In this order, no end is missed, and a turn that ended before its solver did is seen to have.
	changed := p.watch(launch)
	shared, err := observeSolver()
	if err != nil || shared.Phase == executor.Absent || !launch.Allocation.GetSharesProcess() {
		return shared, err
	}
	switch stage, err := turnOf(launch).Stage(); {
	case err != nil:
		return executor.Status{}, err
	case stage == turn.Ended:
		return executor.Status{Phase: executor.Ended, Reason: turnOf(launch).Ending()}, nil
	case shared.Phase == executor.Ended:
		return executor.Status{Phase: executor.Ended, Reason: cmp.Or(shared.Reason, "its solver has ended")}, nil
	case stage == turn.None:
		return executor.Status{Phase: executor.Ended, Reason: "its turn was taken back"}, nil
	case stage == turn.Offered && shared.Changed == nil:
		// An earlier service may have been killed before it told the solver.
		return executor.Status{Phase: executor.Ended, IsPassedOver: true}, nil
	default:
		return executor.Status{Phase: executor.Alive, Changed: changed}, nil
	}
}

func (p *packs) watch(launch executor.Launch) <-chan struct{} {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, found := range p.open {
		if changed := found.members[string(launch.Directory)]; changed != nil {
			return changed
		}
	}
	return nil
}

// leave ends a launch's turn, unless it is still running. shared is the phase of its pack's solver.
func (p *packs) leave(launch executor.Launch, shared executor.Phase) (gone bool, err error) {
	if shared == executor.Absent {
		return true, nil
	}
	if shared == executor.Alive {
		if isRunning, err := turnOf(launch).Withdraw(turn.Kill); isRunning || err != nil {
			return false, err
		}
	}
	p.mutex.Lock()
	for _, found := range p.open {
		delete(found.members, string(launch.Directory))
		if len(found.members) == 0 {
			found.idle.Reset(idlePatience)
		}
	}
	p.mutex.Unlock()
	return true, turnOf(launch).Clear()
}
