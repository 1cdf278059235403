package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/converge"
	"larmor/services/internal/executor"
	"larmor/services/internal/rundir"
	"larmor/services/internal/scan"
	"larmor/services/internal/solver"
	"larmor/services/internal/syntax"
)

// convergeFlags are those of `larmor converge`.
type convergeFlags struct {
	localScan
	overrides   []string
	tolerance   float64
	refinements int
	until       func() *float64
	resources   *v1.Resources
	asJSON      *bool
}

func newConvergeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "converge DIR",
		Short: "Refine each grid in turn, and write the cheapest deck that meets a tolerance",
		Long: `Refine each grid of the deck in DIR in turn, and report how far the answer moves. The answer is the fastest mode's
frequency and growth rate, or the total energy flux. For turbulence the box is enlarged too, and every run
starts from the saturated state in DIR.

The runs are the points of a scan in DIR/converge, and the cheapest deck that meets the tolerance goes to
DIR/converge/deck. Run it again to go on after Ctrl-C, or with a later --until for narrower error bars.
"larmor report DIR/converge" plots the answer against each grid.
The exit status is 0 if it writes a deck, 1 if a grid has not converged, and 3 if it cannot tell.`,
		Example: `  larmor converge my-case
  larmor converge my-case --tolerance 0.01 --json
  larmor converge saturated --until 2000 --slurm slurm.yaml`,
		Args:              operands("DIR"),
		ValidArgsFunction: completeDirectory,
	}
	f, flags := &convergeFlags{resources: addResourceFlags(command), asJSON: addJSONFlag(command)}, command.Flags()
	flags.Float64Var(&f.tolerance, "tolerance", 0, "how far the answer may move, as a `FRACTION` (default 0.05, or 0.2 for turbulence)")
	flags.IntVar(&f.refinements, "refinements", 0, "refine a grid at most `N` times (default 5, or 2 for turbulence)")
	flags.StringArrayVar(&f.overrides, "set", nil, "change a key of the deck for all runs, as `KEY=VALUE`; may be repeated")
	f.until = addUntilFlag(command, "take each run to this simulated `TIME` at most, in place of MAX_TIME")
	f.addFlags(command, convergeOutput)
	command.RunE = func(command *cobra.Command, args []string) error {
		if err := converge.CheckTolerance(f.tolerance); err != nil && flags.Changed("tolerance") {
			return badInput("%w\nGive --tolerance as a fraction, such as 0.05 for 5%%", err)
		} else if flags.Changed("refinements") && (f.refinements < 1 || f.refinements > converge.MostRefinements) {
			return badInput("--refinements must be from 1 to %d", converge.MostRefinements)
		}
		outliveReaders(command)
		return f.study(command, args[0])
	}
	return command
}

// readDeck returns the one that `larmor run` would take there, with what --set gave it earlier.
func (f *convergeFlags) readDeck(ctx context.Context, stderr io.Writer, dir rundir.Dir) (*v1.Deck, error) {
	deck, err := readDeckWith(string(dir), f.overrides, nil)
	if err := cmp.Or(err, solver.CheckUntil(f.until())); err != nil {
		return nil, err
	}
	if dir.HasResults() {
		kept := converge.Settings(keptSettings(ctx, dir, f.findSolver))
		for _, override := range f.overrides {
			delete(kept, syntax.KeyOf(override))
		}
		if len(kept) > 0 {
			fmt.Fprintln(stderr, "note: as in the run there, the deck has", plain(kept.String()))
			deck = scan.Set(deck, kept.Lines()...)
		}
	}
	return deck, nil
}

// newStudy has all but Solve.
func (f *convergeFlags) newStudy(ctx context.Context, program solver.Program, deck *v1.Deck) (*converge.Study, error) {
	var validation *v1.Validation
	err := rundir.InScratch(deck, func(dir rundir.Dir) (err error) {
		validation, err = program.Check(ctx, dir, solver.Target{Backend: v1.Backend_BACKEND_CPU})
		return err
	})
	if err != nil {
		return nil, err
	} else if !validation.GetValid() {
		return nil, withStatus(statusBadInput, &executor.InvalidDeckError{Validation: validation})
	}
	values, err := scan.NewExaminer(ctx, program).ValuesOf(deck)
	if err != nil {
		return nil, err
	}
	study, err := converge.New(converge.Grids{Deck: values, IsNonlinear: validation.GetProblem().GetNonlinear()}, f.tolerance, f.refinements)
	if err != nil {
		return nil, withStatus(statusBadInput, err)
	}
	study.MustStep = slices.ContainsFunc(f.overrides, func(setting string) bool { return syntax.KeyOf(setting) == "EIGEN_MODES" })
	return study, nil
}

func (f *convergeFlags) study(command *cobra.Command, path string) error {
	stderr := command.ErrOrStderr()
	dir, err := rundir.Resolve(path)
	if err != nil {
		return withStatus(statusBadInput, err)
	}
	deck, err := f.readDeck(command.Context(), stderr, dir)
	if err != nil {
		return withStatus(statusBadInput, err)
	}
	f.output = cmp.Or(f.output, filepath.Join(path, convergeOutput))
	runner, err := f.newRunner(command, scan.EndingAt(deck, f.until()))
	if err != nil {
		return err
	}
	study, err := f.newStudy(command.Context(), runner.Solver, runner.Deck)
	if err != nil {
		return err
	}
	runner.Deck = study.DeckToVary(runner.Deck)
	if study.IsNonlinear {
		if runner.From = dir; !dir.HasCheckpoint() {
			return badInput("%s has no checkpoint, and the refined runs start from its saturated state: run it first, with RESTART_STEP above 0", path)
		}
	}

	ctx, kill, release := stopOnSignals(command.Context(), stderr, stoppingPoints)
	defer release()
	save := func(all *v1.Scan) error { return scan.Save(f.output, all) }
	rounds := newRounds(stderr, runner, kill, nameOfDirectory(dir), f.resources, save)
	rounds.Heading.Convergence = &v1.Convergence{Tolerance: study.Tolerance, Refinements: uint32(study.Refinements)}
	study.Solve = solveInRounds(ctx, stderr, study, rounds)
	result, err := study.Run()
	if rounds.saved != nil {
		defer fmt.Fprintln(stderr, "Table:", plain(filepath.Join(f.output, scan.CSVFile)))
	}
	if err != nil {
		return err
	}
	report := study.Report(result, convergeTerms)
	if chosen := report.GetDeck(); chosen != nil {
		if chosen.Directory, err = converge.WriteDeck(f.output, scan.Set(deck, converge.Settings(chosen.GetChanges()).Lines()...)); err != nil {
			return err
		}
	}
	rounds.saved.Convergence.Report = report
	if err := save(rounds.saved); err != nil {
		return err
	}
	defer fmt.Fprintf(stderr, "`larmor report %s` plots the answer against each grid.\n", plain(f.output))
	return printStudy(command.OutOrStdout(), report, tabulateGrids(study, result), *f.asJSON)
}

// solveInRounds returns a study's Solve, which tells of each run as it ends. Its errors have their exit statuses.
func solveInRounds(ctx context.Context, stderr io.Writer, study *converge.Study, rounds *localRounds) func([]converge.Settings) ([]converge.Answer, error) {
	var all []converge.Settings
	story := newScanNarrator(stderr)
	nameOf := func(point *v1.ScanPoint) string {
		return study.NameOf(converge.SettingsOf(converge.AxesOf(all[0]), point))
	}
	rounds.Runner.Advanced = func() {
		shown := new(v1.Scan)
		for _, point := range rounds.saved.GetPoints() {
			shown.Points = append(shown.Points, &v1.ScanPoint{Label: nameOf(point), State: point.GetState(), Fraction: point.GetFraction(), Message: point.GetMessage()})
		}
		story.progress(shown)
	}
	rounds.Runner.Ended = func(point *v1.ScanPoint) {
		story.clearLine()
		story.lastLine = time.Now()
		fmt.Fprintln(stderr, oneLine(nameOf(point)+": "+converge.AnswerOf(point).String()))
	}
	return func(round []converge.Settings) ([]converge.Answer, error) {
		all = append(all, round...)
		ended, err := rounds.Run(ctx, converge.AxesOf(round...), converge.AxesOf(all...))
		if err != nil {
			return nil, explainScanFailure(ctx, err)
		}
		answers, err := converge.AnswersOf(ended)
		if err != nil {
			return nil, explainFailedRound(ended, err)
		}
		return answers, nil
	}
}

func explainFailedRound(round *v1.Scan, err error) error {
	status := statusOfScan(round)
	if status == statusStopped {
		err = errors.New("the study was stopped: run it again to go on")
	}
	return withStatus(status, err)
}
