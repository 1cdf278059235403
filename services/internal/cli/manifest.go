package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"larmor/deploy"
	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/executor"
	"larmor/services/internal/job"
	"larmor/services/internal/mpijob"
	"larmor/services/internal/rundir"
	"larmor/services/internal/solver"
)

type manifestOptions struct {
	settingsFile, image, name string
	isBenchmark               bool
	megabytes, restarts       uint32
	resources                 *v1.Resources
	until                     func() *float64
	findSolver                func() (solver.Program, error)
}

func newManifestCommand() *cobra.Command {
	options := manifestOptions{megabytes: 64}
	command := &cobra.Command{
		Use:   "manifest DIR",
		Short: "Print a deck as a ConfigMap and an MPIJob, for kubectl",
		Long: `Print a deck as a ConfigMap and a Kubeflow MPIJob, sized by the solver's plan. It runs without the
service, in the folder of the shared volume that has its name. A service that is there observes it.`,
		Example: `  larmor manifest my-case -n 4 --kubernetes kubernetes.yaml | kubectl apply -n larmor -f -
  larmor manifest --benchmark-network -n 16 --kubernetes kubernetes.yaml`,
		Args: func(command *cobra.Command, args []string) error {
			if options.isBenchmark {
				return operands()(command, args)
			}
			return operands("DIR")(command, args)
		},
		ValidArgsFunction: completeDirectory,
	}
	flags := command.Flags()
	flags.StringVar(&options.settingsFile, "kubernetes", "", "the `FILE` of the cluster's settings (default nodes of eight 80 GB GPUs)")
	flags.StringVar(&options.image, "image", "", "the solver's `IMAGE`, in place of that in the settings")
	flags.StringVar(&options.name, "name", "", "the `NAME` of the MPIJob and of its folder (default that of DIR)")
	flags.Uint32Var(&options.restarts, "restarts", 10, "how often the run goes on after losing a worker")
	flags.BoolVar(&options.isBenchmark, "benchmark-network", false, "time all-to-alls among the ranks, in place of DIR")
	flags.Var(countValue{&options.megabytes, 16000}, "megabytes", "the most that a rank sends in one of them")
	options.resources, options.findSolver = addResourceFlags(command), addSolverFlag(command)
	options.until = addUntilFlag(command, "the simulated `TIME` at which to end (default MAX_TIME)")
	command.MarkFlagsMutuallyExclusive("benchmark-network", "until")
	command.MarkFlagsMutuallyExclusive("benchmark-network", "restarts")

	command.RunE = func(command *cobra.Command, args []string) error {
		settings, err := options.loadSettings()
		if err != nil {
			return withStatus(statusBadInput, err)
		}
		var text []byte
		switch {
		case options.isBenchmark:
			text, err = options.benchmarkManifest(settings)
		case flags.Changed("megabytes"):
			err = badInput("--megabytes needs --benchmark-network")
		default:
			text, err = options.runManifest(command.Context(), settings, args[0], command.ErrOrStderr())
		}
		if errors.As(err, new(executor.Refusal)) {
			return withStatus(statusNoResources, err)
		} else if err != nil {
			return err
		}
		_, err = command.OutOrStdout().Write(text)
		return err
	}
	return command
}

func (o manifestOptions) loadSettings() (*mpijob.Settings, error) {
	settings, err := mpijob.ParseSettings(deploy.DefaultSettings)
	if o.settingsFile != "" {
		settings, err = mpijob.LoadSettings(o.settingsFile)
	}
	if err != nil {
		return nil, err
	}
	for _, pool := range []*mpijob.Pool{settings.CPU, settings.CUDA} {
		if pool != nil {
			pool.Image = cmp.Or(o.image, pool.Image)
		}
	}
	return settings, nil
}

var notInNames = regexp.MustCompile(`[^a-z0-9]+`)

// chooseName makes a name of the fallback, unless one was given.
func (o manifestOptions) chooseName(fallback string) (string, error) {
	name := cmp.Or(o.name, strings.Trim(notInNames.ReplaceAllString(strings.ToLower(fallback), "-"), "-"))
	if err := job.CheckID(name); err != nil {
		return "", badInput("%w: choose another with --name", err)
	}
	return name, nil
}

func (o manifestOptions) runManifest(ctx context.Context, settings *mpijob.Settings, path string, notices io.Writer) ([]byte, error) {
	if err := solver.CheckUntil(o.until()); err != nil {
		return nil, badInput("--%v", err)
	}
	dir, err := rundir.Resolve(path)
	if err != nil {
		return nil, withStatus(statusBadInput, err)
	}
	deck, err := rundir.ReadDeck(path)
	if err != nil {
		return nil, withStatus(statusBadInput, err)
	}
	name, err := o.chooseName(filepath.Base(string(dir)))
	if err != nil {
		return nil, err
	}
	program, err := o.findSolver()
	if err != nil {
		return nil, err
	}

	var validation *v1.Validation
	allocation, _, err := settings.Allocate(o.resources, func(target solver.Target) (_ *v1.Problem, _ *v1.Plan, err error) {
		if validation, err = program.Check(ctx, dir, target); err == nil && !validation.GetValid() {
			err = exitWith(statusBadInput)
		}
		return validation.GetProblem(), validation.GetPlan(), err
	})
	printFindings(notices, validation)
	if err != nil {
		return nil, err
	}
	until := *cmp.Or(o.until(), new(validation.GetProblem().GetMaxTime()))
	text, err := settings.Manifest(mpijob.Run{
		Name: name, ID: name, Allocation: allocation, Arguments: []string{solver.Until(until)}, Restarts: o.restarts,
	}, deck)
	return text, withStatus(statusBadInput, err)
}

func (o manifestOptions) benchmarkManifest(settings *mpijob.Settings) ([]byte, error) {
	if o.resources.GetRanks() < 2 {
		return nil, badInput("--benchmark-network needs -n, with 2 ranks or more")
	}
	name, err := o.chooseName("all-to-all")
	if err != nil {
		return nil, err
	}
	// What is sent and what is received, and the copies that stage and check them.
	const copies = 6
	allocation, _, err := settings.Allocate(o.resources, func(solver.Target) (*v1.Problem, *v1.Plan, error) {
		return nil, &v1.Plan{Fits: true, HostMemoryPerRankBytes: copies * 1e6 * uint64(o.megabytes)}, nil
	})
	if err != nil {
		return nil, err
	}
	return settings.Manifest(mpijob.Run{
		Name: name, Allocation: allocation, Arguments: []string{"--benchmark-network", fmt.Sprint("--megabytes=", o.megabytes)},
	}, nil)
}
