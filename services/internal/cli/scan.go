package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
	"google.golang.org/protobuf/types/known/timestamppb"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/executor"
	"larmor/services/internal/executor/local"
	"larmor/services/internal/executor/slurm"
	"larmor/services/internal/report"
	"larmor/services/internal/rundir"
	"larmor/services/internal/scan"
	"larmor/services/internal/scanrun"
	"larmor/services/internal/solver"
)

// The folders in a deck's directory that the commands write their scans to, unless they have --output.
const (
	scanOutput      = "scan"
	convergeOutput  = "converge"
	thresholdOutput = "threshold"
)

func newScanCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "scan DIR {--vary KEY=VALUES | --points FILE}",
		Short: "Run a deck at many values of its keys, and tabulate and plot the answers",
		Long: `Run the deck in DIR at each combination of the values, as many at once as the machine holds. DIR/scan gets
table.csv, table.json, plot.html and a run directory for each point. With --slurm they run as batch jobs,
and with --server a service runs them.

` + valuesHelp + `

Run it again to do only what is missing: after Ctrl-C, with more values or rows, or with a later MAX_TIME for the
points that had not converged. The exit status is 0 if every point has an answer, converged or not, 75 if
some were stopped, and otherwise that of the first that failed.`,
		Example: `  larmor scan my-case --vary KY=0.1:1.0:10
  larmor scan my-case --vary KY=0.1:10:7:log --vary DLNTDR_1=2,2.5,3 --until 1000
  larmor scan my-case --vary DLNNDR_1=0:2:5 --with DLNNDR_2=0:2:5 --output density
  larmor scan my-case --vary DLNTDR_1=2:4:5 --from saturated --from-neighbour
  larmor scan my-case --points database.csv --no-folders`,
		Args:              operands("DIR"),
		ValidArgsFunction: completeDirectory,
	}
	flags, axes := command.Flags(), addAxisFlags(command)
	request := &v1.CreateScanRequest{Resources: addResourceFlags(command), ContinueEarlier: true}
	until := addUntilFlag(command, "run each point to this simulated `TIME` at most, in place of MAX_TIME")
	overrides := flags.StringArray("set", nil, "change a key of the deck for all points, as `KEY=VALUE`; may be repeated")
	addSensitivitiesFlag(command)
	var here localScan
	here.addFlags(command, scanOutput)
	flags.BoolVar(&here.noFolders, "no-folders", false, "keep only each point's answer, and remove its run directory unless it fails")
	here.from = addFromFlag(command, "start each point from the state of the nonlinear run in `OTHER`, which with --server is a job's id")
	fromNeighbour := addNeighbourFlag(command)
	command.MarkFlagsMutuallyExclusive("from-neighbour", "no-folders")
	newClient, asJSON := addServerFlags(command), addJSONFlag(command)
	flags.Lookup("server").Usage = "have the service at this `URL` run the points, and wait for them"
	for _, flag := range []string{"output", "overwrite", "cores", "solver", "slurm"} {
		command.MarkFlagsMutuallyExclusive("server", flag)
	}
	command.MarkFlagsOneRequired("vary", "points")
	command.RunE = func(command *cobra.Command, args []string) (err error) {
		if here.noFolders && flags.Changed("server") {
			return badInput("--no-folders is for a scan on this machine. A service keeps each point as a job, with its files, until `larmor delete` removes the scan")
		}
		outliveReaders(command)
		request.Axes, request.Until, request.FromNeighbour = *axes, until(), *fromNeighbour
		if err := fillScanRequest(request, args[0], *overrides); err != nil {
			return withStatus(statusBadInput, err)
		}
		warnOfKeptSettings(command.Context(), command.ErrOrStderr(), args[0], here.findSolver, *overrides, *axes)
		if !flags.Changed("server") {
			here.output = cmp.Or(here.output, filepath.Join(args[0], scanOutput))
			return here.run(command, request, *asJSON)
		}
		if request.FromJob, err = originJob(command, here.from.given); err != nil {
			return err
		}
		service, err := newClient()
		if err != nil {
			return err
		}
		created, err := service.createScan(command.Context(), request)
		if err != nil {
			return err
		}
		fmt.Fprintf(command.ErrOrStderr(), "This is %s. Ctrl-C leaves it running, and `larmor download %[1]s DIR` fetches it.\n", created.GetId())
		return service.awaitScan(command, created.GetName(), *asJSON)
	}
	return command
}

func fillScanRequest(request *v1.CreateScanRequest, path string, overrides []string) error {
	dir, err := rundir.Resolve(path)
	if err := cmp.Or(err, solver.CheckUntil(request.Until)); err != nil {
		return err
	}
	request.DisplayName = nameOfDirectory(dir)
	request.Deck, err = readDeckWith(path, overrides, request.GetAxes())
	return err
}

// localScan is the flags of a scan with no service.
type localScan struct {
	findSolver func() (solver.Program, error)
	output     string
	overwrite  bool
	noFolders  bool
	cores      uint32
	loadSlurm  func() (*slurm.Settings, error)
	from       *pathValue
}

func (l *localScan) addFlags(command *cobra.Command, folder string) {
	flags := command.Flags()
	l.findSolver = addSolverFlag(command)
	flags.StringVarP(&l.output, "output", "o", "", "the scan's `DIRECTORY` (default DIR/"+folder+")")
	flags.BoolVar(&l.overwrite, "overwrite", false, "if the deck has changed, discard the points that had the old one")
	flags.Var(countValue{&l.cores, solver.MaxRanks}, "cores", "the cores that points share (default all)")
	l.loadSlurm = addSlurmFlag(command, "run the points as Slurm jobs", "cores")
}

// newRunner returns one for this machine or for Slurm, which has yet to be given its scan and its listeners.
func (l *localScan) newRunner(command *cobra.Command, deck *v1.Deck) (runner *scanrun.Runner, err error) {
	runner = &scanrun.Runner{Deck: deck, Overwrite: l.overwrite, NoFolders: l.noFolders}
	if runner.Solver, err = l.findSolver(); err != nil {
		return nil, err
	}
	if runner.Path, err = filepath.Abs(l.output); err != nil {
		return nil, err
	}
	if settings, err := l.loadSlurm(); settings != nil || err != nil {
		runner.NewExecutor = slurmForScan(settings, runner.Solver, command.ErrOrStderr())
		return runner, err
	}
	machine, err := local.Detect(command.Context(), runner.Solver)
	if err != nil {
		return nil, err
	}
	machine.Cores = cmp.Or(l.cores, machine.Cores)
	runner.NewExecutor = func(_ context.Context, _ string, lock *os.File) (executor.Executor, error) {
		return local.NewTied(runner.Solver, machine, lock), nil
	}
	return runner, nil
}

func (l *localScan) run(command *cobra.Command, request *v1.CreateScanRequest, asJSON bool) error {
	stderr := command.ErrOrStderr()
	wanted, err := scan.New(request.GetAxes(), request.Until)
	if err != nil {
		return withStatus(statusBadInput, err)
	}
	wanted.DisplayName, wanted.Resources, wanted.CreateTime = request.GetDisplayName(), request.GetResources(), timestamppb.Now()
	folder, story := scanFolder{path: l.output}, newScanNarrator(stderr)
	runner, err := l.newRunner(command, scan.EndingAt(request.GetDeck(), request.Until))
	if err != nil {
		return err
	}
	runner.Scan, runner.SetAside = wanted, story.setAside
	runner.From, runner.FromNeighbour = rundir.Dir(l.from.path), request.GetFromNeighbour()
	runner.Planned = func(toRun int) { announcePlan(story, wanted, toRun) }
	runner.Ended = func(point *v1.ScanPoint) { story.ended(wanted, point) }
	runner.Advanced = func() { story.progress(wanted) }
	runner.Save = func() error { return folder.save(wanted) }

	ctx, kill, release := stopOnSignals(command.Context(), stderr, stoppingPoints)
	defer release()
	runner.Kill = kill
	if err := runner.Run(ctx); err != nil {
		return explainScanFailure(ctx, err)
	}
	defer folder.announce(stderr)
	return concludeScan(command, wanted, asJSON)
}

// scanFolder writes a scan's directory. A plot that cannot be made is no reason to lose the answers.
type scanFolder struct {
	path    string
	plotErr error
}

func (f *scanFolder) save(saved *v1.Scan) error {
	if err := scan.Save(f.path, saved); err != nil {
		return err
	}
	f.plotErr = report.WriteScan(filepath.Join(f.path, scan.PlotFile), saved, nil)
	return nil
}

func (f *scanFolder) announce(w io.Writer) {
	fmt.Fprintln(w, "Table:", plain(filepath.Join(f.path, scan.CSVFile)))
	if f.plotErr != nil {
		fmt.Fprintln(w, "warning: there is no plot:", plain(f.plotErr.Error()))
		return
	}
	fmt.Fprintln(w, "Plot: ", plain(filepath.Join(f.path, scan.PlotFile)))
}

func announcePlan(story *scanNarrator, planned *v1.Scan, tasks int) {
	printScanWarnings(story.w, planned)
	counts := planned.GetCounts()
	fmt.Fprintf(story.w, "%s: %s done already, %s to run.\n", english.Plural(int(counts.GetTotal()), "point", ""),
		humanize.Comma(int64(counts.GetConverged()+counts.GetUnconverged())), humanize.Comma(int64(tasks)))
	for _, point := range planned.GetPoints() {
		if point.GetState() == scan.Failed {
			story.ended(planned, point)
		}
	}
}

func explainScanFailure(ctx context.Context, err error) error {
	switch {
	case errors.Is(err, scanrun.ErrDeckChanged):
		return badInput("%w\nGive --output to keep the new scan apart, or --overwrite to discard the old points", err)
	case errors.As(err, new(*scan.InvalidError)), errors.As(err, new(*executor.InvalidDeckError)), errors.Is(err, scan.ErrNoTurbulence):
		return withStatus(statusBadInput, err)
	case ctx.Err() != nil:
		return withStatus(statusStopped, ctx.Err())
	case errors.Is(err, scan.ErrBusy), errors.As(err, new(executor.Refusal)):
		return withStatus(statusNoResources, err)
	default:
		return err
	}
}

const stoppingPoints = "Stopping the points under way, with checkpoints. Ctrl-C ends them at once."

// stopOnSignals returns a context that ends with the first signal, and a channel that a later Ctrl-C closes.
func stopOnSignals(parent context.Context, stderr io.Writer, notice string) (_ context.Context, kill <-chan struct{}, release func()) {
	signals, killing := notifyOfStops(), make(chan struct{})
	ctx, stop := context.WithCancel(parent)
	go func() {
		for received := range signals {
			if ctx.Err() == nil {
				fmt.Fprintln(stderr, "\n"+notice)
				stop()
			} else if received == os.Interrupt {
				close(killing)
				signal.Stop(signals) // a cluster that does not answer must not hold the terminal
				return
			}
		}
	}()
	return ctx, killing, func() {
		signal.Stop(signals)
		close(signals)
		stop()
	}
}
