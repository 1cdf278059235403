package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"larmor/services/internal/export"
	"larmor/services/internal/export/netcdf"
	"larmor/services/internal/results"
	"larmor/services/internal/rundir"
	"larmor/services/internal/scan"
)

func newExportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "export DIR",
		Short: "Write a run's output as one NetCDF file",
		Long: `Write the output in DIR, Larmor's or CGYRO's, as one NetCDF-4 file with named dimensions and units,
and print the file's path. The run may still be going. It needs libnetcdf, which $LARMOR_NETCDF can name.`,
		Example: `  larmor export my-case
  larmor export my-case --compact -o fluxes.nc`,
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
		if _, err := scan.Load(string(dir)); err == nil {
			return badInput("%s holds a scan, whose answers are in its %s: name one of the runs in its %s folder", args[0], scan.CSVFile, scan.PointsFolder)
		}
		path := cmp.Or(*output, filepath.Join(args[0], rundir.ExportFile))
		if err := checkOutputPath(path, ".nc"); err != nil {
			return err
		}
		program, err := findSolver()
		if err != nil {
			return err
		}
		err = export.Write(ctx, dir, path, export.Options{
			Compact: *compact,
			Solver:  program,
			Warn:    func(message string) { fmt.Fprintln(command.ErrOrStderr(), "warning:", message) },
		})
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return badInput("%s has no run's output to export (%v)", args[0], err)
		case errors.Is(err, results.ErrMalformed), errors.Is(err, results.ErrTooLarge):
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
