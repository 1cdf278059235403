package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/benchmark"
	"larmor/services/internal/executor"
	"larmor/services/internal/rundir"
	"larmor/services/internal/solver"
)

func newBenchCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "bench DIR | --suite [ROW...] | --chart FILE | --network",
		Short: "Time a few steps of a deck, the benchmark suite, or the network",
		Long: `Time a few steps of the deck in DIR, from t = 0, and print the solver's figures for each phase, with its
share of the device's measured bandwidth and arithmetic.
It runs on a copy under $TMPDIR, which every node must see, and leaves DIR as it is.

With --suite, run the built-in benchmarks that are named, singly or by group, or else all of them. Each is
printed as it ends. With --json that is one line, and the readable form goes to standard error.

With --network, time all-to-alls among the ranks instead, through the solver's own message layer.`,
		Example: `  larmor bench my-case -n 4
  larmor bench --example nl03 --steps 100 --json
  larmor bench --suite --list
  larmor bench --suite published --checksums --json > results.jsonl
  larmor bench --chart results.jsonl > chart.svg
  larmor bench --suite cpu --cgyro $GACODE_ROOT/cgyro/src/cgyro
  larmor bench --network -n 16 --mpirun 'mpirun --hostfile hosts'`,
	}
	deck, resources, asJSON := addDeckFlags(command), addResourceFlags(command), addJSONFlag(command)
	flags, steps := command.Flags(), uint32(20)
	flags.Var(countValue{&steps, 1_000_000}, "steps", "the time steps to take")
	launcher := addLauncherFlag(command)
	network := flags.Bool("network", false, "time all-to-alls, among 2 ranks unless -n is given")
	megabytes := flags.Float64("megabytes", 64, "with --network, the most `MB` that a rank sends in one")
	isSuite := flags.Bool("suite", false, "run rows of the built-in suite")
	suite := addSuiteFlags(command)
	chart := flags.String("chart", "", "draw the suite's JSON in this `FILE` as an SVG")
	for _, flag := range []string{"example", "set", "steps"} {
		command.MarkFlagsMutuallyExclusive("network", "suite", "chart", flag)
	}
	command.ValidArgsFunction = func(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if *isSuite {
			return benchmark.Names(), cobra.ShellCompDirectiveNoFileComp
		}
		return completeDirectory(command, args, typed)
	}
	deckArgs := command.Args
	command.Args = func(command *cobra.Command, args []string) error {
		if flags.Changed("megabytes") && !*network {
			return errors.New("--megabytes needs --network")
		}
		switch index := slices.IndexFunc(suiteFlagNames, flags.Changed); {
		case *isSuite:
			return nil
		case index >= 0:
			return fmt.Errorf("--%s needs --suite", suiteFlagNames[index])
		case *network || flags.Changed("chart"):
			return operands()(command, args)
		default:
			return deckArgs(command, args)
		}
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		if flags.Changed("chart") {
			return printChart(command.OutOrStdout(), *chart)
		}
		program, err := deck.findSolver()
		if err != nil && !suite.list {
			return err
		}
		options := benchmark.Options{Solver: program, Launcher: launcher(), Layout: benchmark.Layout{
			Backend: resources.GetBackend(), Ranks: resources.GetRanks(), Threads: resources.GetThreadsPerRank(),
		}}
		if *isSuite {
			return suite.run(command, args, options, *asJSON)
		}
		if *network {
			return runAttached(command, benchmark.New(options).NetworkCommand(*megabytes, *asJSON))
		}
		dir, err := deck.scratchCopy(args)
		if err != nil {
			return err
		}
		defer func() { _ = dir.Remove() }() // it is only a temporary directory
		return benchDeck(command, benchmark.New(options), dir, deck.overrides, steps, *asJSON)
	}
	return command
}

// runAttached runs a solver that has nothing to save, with its output and exit status as the command's.
func runAttached(command *cobra.Command, process *exec.Cmd) error {
	process.Stdout, process.Stderr = command.OutOrStdout(), command.ErrOrStderr()
	ended, err := solver.StartChild(process)
	if err != nil {
		return err
	}
	if err := <-ended; process.ProcessState == nil {
		return err
	}
	return exitWith(shellStatus(process.ProcessState))
}

func benchDeck(command *cobra.Command, suite *benchmark.Suite, dir rundir.Dir, overrides []string, steps uint32, asJSON bool) error {
	timings, err := suite.TimeSteps(command.Context(), dir, overrides, steps, func(launch solver.Launch) error {
		finished, err := runInForeground(suite.Solver, launch, dir, io.Discard, command.ErrOrStderr())
		return cmp.Or(err, exitWith(int(finished.GetExitStatus())))
	})
	if bad, ok := errors.AsType[*executor.InvalidDeckError](err); ok {
		return judge(command.ErrOrStderr(), bad.Validation)
	} else if err != nil {
		return err
	}
	if asJSON {
		return printJSON(command.OutOrStdout(), timings)
	}
	if err := printTimings(command.OutOrStdout(), timings.GetStarted(), timings.GetTotals()); err != nil {
		return err
	}
	return printShares(command, suite, dir, overrides)
}

func printTimings(w io.Writer, started *v1.Started, totals *v1.TimingTotals) error {
	table, average := newTable(w), totals.GetAverage()
	fmt.Fprintf(table, "deck\t%s\n", describeGrid(started.GetGrid(), started.GetNonlinear()))
	fmt.Fprintf(table, "ran on\t%s (%s), %s, on %s\n", started.GetBackend(), oneLine(started.GetDevice()),
		describeRanks(started.GetProcessGrid()), english.Plural(int(started.GetNodes()), "node", ""))
	fmt.Fprintf(table, "measured\t%s, after %.3g s of set-up\n", english.Plural(int(average.GetSteps()), "step", ""), totals.GetSetupSeconds())
	fmt.Fprintf(table, "memory\t%s on the fullest rank\n", describeMemory(totals.GetPeakMemoryBytes()))
	if average.GetBytesPerRank() > 0 {
		fmt.Fprintf(table, "messages\t%s from a rank and %s off a node in a step, with transport %s\n",
			describeTraffic(average.GetBytesPerRank()), describeTraffic(average.GetBytesPerNode()), started.GetTransport())
		fmt.Fprintf(table, "balance\t%.0f%% in compute, and the busiest rank computes %.2f times the mean\n",
			100*average.GetFractionInCompute(), totals.GetRankImbalance())
	}
	fmt.Fprintf(table, "\nms a step\ttotal\tcompute\tcommunication\tshare\n")
	row := func(name string, steps, compute, communication float64) {
		total := (compute + communication) / steps
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%.0f%%\n", name, milliseconds(total), milliseconds(compute/steps),
			milliseconds(communication/steps), 100*total/average.GetStepSeconds())
	}
	for _, phase := range totals.GetPhases() {
		row(phase.GetPhase(), float64(average.GetSteps()), phase.GetComputeSeconds(), phase.GetCommunicationSeconds())
	}
	row("all", 1, average.GetComputeSeconds(), average.GetCommunicationSeconds())
	return table.Flush()
}

func printShares(command *cobra.Command, suite *benchmark.Suite, dir rundir.Dir, overrides []string) error {
	ceilings, phases, err := suite.RateRun(command.Context(), dir, overrides)
	if err != nil {
		return err
	}
	table := newTable(command.OutOrStdout())
	fmt.Fprintf(table, "\nThe least work of each phase, against a measured %.0f GB/s and %.0f GFLOP/s:\n", ceilings.BytesPerSecond/1e9, ceilings.OperationsPerSecond/1e9)
	printPhases(table, "", phases)
	return table.Flush()
}
