package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/executor"
	"larmor/services/internal/scan"
	"larmor/services/internal/solver"
	"larmor/services/internal/syntax"
	"larmor/services/internal/threshold"
)

// thresholdFlags are those of `larmor threshold`.
type thresholdFlags struct {
	localScan
	vary             []string
	with, overrides  []string
	over             []*v1.ScanAxis
	level, tolerance float64
	resources        *v1.Resources
	asJSON           *bool
}

func newThresholdCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "threshold DIR --vary KEY[=LOW:HIGH]",
		Short: "Find the value of a key at which the growth rate crosses a level",
		Long: `Find the value of a key at which the fastest mode of the linear deck in DIR stops growing, or has the growth
rate that --level gives. The search starts from the deck's value. Unless you give a range, it stays between
a tenth of that and four times it.

Its solves are the points of a scan in DIR/threshold, with a table and a plot. Run it again to go on after Ctrl-C.
The exit status is 0 if it finds a crossing, 1 if there is none in the range, and 3 if it cannot tell.`,
		Example: `  larmor threshold my-case --vary DLNTDR_1
  larmor threshold my-case --vary DLNTDR_1=0.5:4 --with DLNTDR_2 --over KY=0.1:0.6:6
  larmor threshold my-case --vary BETAE_UNIT=0.001:0.03 --level 0.5 --json`,
		Args:              operands("DIR"),
		ValidArgsFunction: completeDirectory,
	}
	f, flags := &thresholdFlags{resources: addResourceFlags(command), asJSON: addJSONFlag(command)}, command.Flags()
	flags.StringArrayVar(&f.vary, "vary", nil, "the key, and perhaps its range, as `KEY[=LOW:HIGH]`")
	flags.StringSliceVar(&f.with, "with", nil, "another `KEY` that takes the same value; may be repeated")
	flags.Var(axisValue{&f.over, false}, "over", "follow the fastest mode at any of these values of another key, as in KY=0.1:0.6:6")
	flags.Float64Var(&f.level, "level", 0, "the growth `RATE` to find, in cs/a")
	flags.Float64Var(&f.tolerance, "tolerance", 1e-3, "the uncertainty that is enough, as a `FRACTION` of the value")
	flags.StringArrayVar(&f.overrides, "set", nil, "change a key of the deck for all solves, as `KEY=VALUE`; may be repeated")
	f.addFlags(command, thresholdOutput)
	cobra.CheckErr(command.MarkFlagRequired("vary"))
	command.RunE = func(command *cobra.Command, args []string) error {
		outliveReaders(command)
		return f.find(command, args[0])
	}
	return command
}

// keys returns the one that is varied, and then those that move with it.
func (f *thresholdFlags) keys() (keys []string, err error) {
	switch {
	case len(f.vary) > 1:
		return nil, errors.New("a threshold is of one key: name those that move with it by --with, and scan others by --over")
	case !(f.level >= 0) || math.IsInf(f.level, 1):
		return nil, errors.New("--level must be a growth rate of 0 or more, since the search finds only growing modes")
	case !(f.tolerance >= 1e-5 && f.tolerance <= 0.05):
		return nil, errors.New("--tolerance must be from 1e-5 to 0.05")
	}
	first, _, _ := strings.Cut(f.vary[0], "=")
	for _, key := range append([]string{first}, f.with...) {
		if strings.Contains(key, "=") {
			return nil, fmt.Errorf("--with takes only a key, which gets the value of %s, and not %q", first, key)
		}
		keys = append(keys, strings.ToUpper(strings.TrimSpace(key)))
	}
	return keys, nil
}

// readDeck returns one that gives modes and the keys' sensitivities.
func (f *thresholdFlags) readDeck(command *cobra.Command, path string, keys []string) (*v1.CreateScanRequest, error) {
	request := &v1.CreateScanRequest{}
	for _, key := range keys {
		request.Axes = append(request.Axes, &v1.ScanAxis{Key: key, Values: []float64{1}})
	}
	request.Axes = append(request.Axes, f.over...)
	if _, err := scan.New(request.GetAxes(), nil); err != nil {
		return nil, err
	}
	if err := fillScanRequest(request, path, f.overrides); err != nil {
		return nil, err
	}
	warnOfKeptSettings(command.Context(), command.ErrOrStderr(), path, f.findSolver, append([]string{"EIGEN_MODES="}, f.overrides...), request.GetAxes())
	if modes, _ := syntax.Number(syntax.Values(request.GetDeck().GetInputCgyro())["EIGEN_MODES"]); modes == 0 {
		request.Deck = scan.Set(request.GetDeck(), "EIGEN_MODES=1")
	}
	request.Deck = scan.Set(request.GetDeck(), scan.SensitivitiesKey+"="+strings.Join(keys, ","))
	return request, nil
}

func (f *thresholdFlags) find(command *cobra.Command, path string) error {
	stderr := command.ErrOrStderr()
	keys, err := f.keys()
	if err != nil {
		return withStatus(statusBadInput, err)
	}
	request, err := f.readDeck(command, path, keys)
	if err != nil {
		return withStatus(statusBadInput, err)
	}
	f.output = cmp.Or(f.output, filepath.Join(path, thresholdOutput))
	runner, err := f.newRunner(command, request.GetDeck())
	if err != nil {
		return err
	}
	search, err := f.newSearch(command.Context(), runner.Solver, request.GetDeck(), keys[0])
	if err != nil {
		return err
	}

	ctx, kill, release := stopOnSignals(command.Context(), stderr, stoppingPoints)
	defer release()
	folder := scanFolder{path: f.output}
	rounds := newRounds(stderr, runner, kill, request.GetDisplayName(), f.resources, folder.save)
	points := &threshold.Points{Rounds: &rounds.Rounds, Keys: keys, Over: f.over}
	search.Solve = func(at float64) (threshold.Sample, error) {
		sample, err := points.Solve(ctx, at)
		if err == nil {
			fmt.Fprintf(stderr, "%s = %.6g: %s\n", keys[0], at, describeSample(sample))
		}
		return sample, err
	}
	crossing, err := search.Find()
	if rounds.saved != nil {
		defer folder.announce(stderr)
	}
	if failed, ok := errors.AsType[*scan.FailedError](err); ok {
		return withStatus(statusOfScan(failed.Scan), err)
	} else if rounds.saved != nil && errors.As(err, new(*executor.InvalidDeckError)) {
		return badInput("%w\nGive a range that the deck allows, as in --vary %s=LOW:HIGH", err, keys[0])
	} else if err != nil && !errors.As(err, new(*threshold.NoCrossingError)) && !errors.Is(err, threshold.ErrUnsure) {
		return explainScanFailure(ctx, err)
	}
	report := reportOf(search, points, crossing, err)
	solved := points.NearestFirst(crossing.Nearest.At)
	addWarnings(report, solved)
	// The answer is printed even if it cannot be saved.
	rounds.saved.Threshold = report
	saveErr := folder.save(rounds.saved)
	if *f.asJSON {
		err = printJSON(command.OutOrStdout(), report)
	} else {
		err = printLines(command.OutOrStdout(), report.GetAnswer())
	}
	printWarningKinds(stderr, report.GetWarnings(), len(solved))
	return cmp.Or(saveErr, err, exitWith(statusOfThreshold[report.GetOutcome()]))
}

// newSearch has all but Solve.
func (f *thresholdFlags) newSearch(ctx context.Context, program solver.Program, deck *v1.Deck, key string) (*threshold.Search, error) {
	schema, err := program.Schema(ctx)
	if err != nil {
		return nil, err
	}
	_, span, _ := strings.Cut(f.vary[0], "=")
	search := &threshold.Search{Level: f.level, Tolerance: f.tolerance}
	return search, withStatus(statusBadInput, search.SetRange(schema, deck, key, span))
}
