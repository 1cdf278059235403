package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"larmor/services/internal/report"
	"larmor/services/internal/results"
	"larmor/services/internal/rundir"
	"larmor/services/internal/scan"
	"larmor/services/internal/solver"
)

func newReportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "report DIR",
		Short: "Write a run's or a scan's answer and plots as one HTML page",
		Long: `Write the answer and the dashboard's plots for the run or the scan in DIR as one HTML page, and print
its path. The page needs no server and no network. The run may be CGYRO's, and may still be going.`,
		Example: `  larmor report my-case
  larmor report my-case/scan --title 'Growth rates at r/a = 0.6' -o spectrum.html`,
		Args:              operands("DIR"),
		ValidArgsFunction: completeDirectory,
	}
	output := command.Flags().StringP("output", "o", "", "the `FILE` to write or replace (default DIR/report.html)")
	title := command.Flags().String("title", "", "the page's heading, as `TEXT` (default the directory's name, or a scan's keys)")
	findSolver := addSolverFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		dir, err := rundir.Resolve(args[0])
		if err != nil {
			return withStatus(statusBadInput, err)
		}
		path := cmp.Or(*output, filepath.Join(args[0], rundir.ReportFile))
		if err := checkOutputPath(path, ".html", ".htm"); err != nil {
			return err
		}
		switch err := writeReport(command.Context(), dir, path, *title, findSolver, command.ErrOrStderr()); {
		case errors.Is(err, report.ErrNoRun):
			for _, folder := range []string{scanOutput, convergeOutput, thresholdOutput} {
				inner := filepath.Join(args[0], folder)
				if _, err := os.Stat(filepath.Join(inner, scan.ScanFile)); err == nil {
					return badInput("%s holds no run's output: for the scan in it, name %s", args[0], inner)
				}
			}
			return badInput("%s holds no run's output and no scan: name the directory that has out.cgyro.time or scan.json", args[0])
		case errors.Is(err, results.ErrMalformed), errors.Is(err, results.ErrTooLarge), errors.As(err, new(*scan.InvalidError)):
			return withStatus(statusBadInput, err)
		case err != nil:
			return err
		}
		_, err = fmt.Fprintln(command.OutOrStdout(), path)
		return err
	}
	return command
}

func writeReport(ctx context.Context, dir rundir.Dir, path, title string, findSolver func() (solver.Program, error), stderr io.Writer) error {
	if found, err := scan.Recover(ctx, string(dir), findSolver); err == nil {
		found.DisplayName = strings.ToValidUTF8(cmp.Or(title, found.GetDisplayName()), "\uFFFD")
		runs, err := report.ReadWarnedPoints(ctx, string(dir), found, findSolver)
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			fmt.Fprintln(stderr, "warning: the page has no plots of single points:", plain(err.Error()))
		}
		return report.WriteScan(path, found, runs)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	program, err := findSolver()
	if err != nil {
		return err
	}
	run, err := report.ReadRun(ctx, dir, program)
	if err != nil {
		return err
	}
	if damage := report.Damage(run.GetSummary()); damage != "" {
		fmt.Fprintln(stderr, "warning:", damage)
	}
	return report.WriteRun(path, cmp.Or(title, filepath.Base(string(dir))), run)
}
