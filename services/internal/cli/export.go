package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"larmor/services/internal/export"
	"larmor/services/internal/export/netcdf"
	"larmor/services/internal/results"
	"larmor/services/internal/rundir"
	"larmor/services/internal/scan"
	"larmor/services/internal/solver"
)

func newExportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "export DIR",
		Short: "Write a run's output or a scan's answers as one NetCDF file",
		Long: `Write the output in DIR, Larmor's or CGYRO's, as one NetCDF-4 file with named dimensions and units,
and print the file's path. The run may still be going. It needs libnetcdf, which $LARMOR_NETCDF can name.

If DIR is a scan's, the file has each point's keys, status and answer.`,
		Example: `  larmor export my-case
  larmor export my-case --compact -o fluxes.nc
  larmor export my-case/scan`,
		Args:              operands("DIR"),
		ValidArgsFunction: completeDirectory,
	}
	output := command.Flags().StringP("output", "o", "", "the `FILE` to write or replace (default DIR/larmor.nc)")
	compact := command.Flags().Bool("compact", false, "leave out the fields, moments and distribution, which are most of a large run")
	findSolver := addSolverFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		ctx, stop := signal.NotifyContext(command.Context(), syscall.SIGINT, syscall.SIGTERM)
		defer stop()
		dir, err := rundir.Resolve(args[0])
		if err != nil {
			return withStatus(statusBadInput, err)
		}
		path := cmp.Or(*output, filepath.Join(args[0], rundir.ExportFile))
		if err := checkOutputPath(path, ".nc"); err != nil {
			return err
		}
		program, err := findSolver()
		if err != nil {
			return err
		}
		err = writeExport(ctx, dir, path, export.Options{
			Compact: *compact,
			Solver:  program,
			Warn:    func(message string) { fmt.Fprintln(command.ErrOrStderr(), "warning:", message) },
		})
		switch {
		case errors.Is(err, fs.ErrNotExist):
			if summary, _ := solver.StoredSummary(dir); summary.GetModeSearch() != nil {
				return badInput("%s has no rows to export, and summary.json has its whole answer: %s", args[0], strings.Join(summary.GetAnswer(), "; "))
			}
			return badInput("%s has no run's output to export (%v)", args[0], err)
		case errors.Is(err, results.ErrMalformed), errors.Is(err, results.ErrTooLarge), errors.As(err, new(*scan.InvalidError)):
			return withStatus(statusBadInput, err)
		case errors.Is(err, export.ErrNoRoom), errors.Is(err, netcdf.ErrNoLibrary):
			return withStatus(statusNoResources, err)
		case err != nil:
			return err
		}
		_, err = fmt.Fprintln(command.OutOrStdout(), path)
		return err
	}
	return command
}

func writeExport(ctx context.Context, dir rundir.Dir, path string, options export.Options) error {
	found, err := scan.Recover(ctx, string(dir), func() (solver.Program, error) { return options.Solver, nil })
	if errors.Is(err, fs.ErrNotExist) {
		return export.Write(ctx, dir, path, options)
	} else if err != nil {
		return err
	}
	return export.WriteScan(ctx, dir, found, path, options)
}
