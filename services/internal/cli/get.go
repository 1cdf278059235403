package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/job"
)

func newGetCommand() *cobra.Command {
	command := &cobra.Command{Use: "get ID", Short: "Show a job, or a scan's points"}
	asJSON := addJSONFlag(command)
	format := command.Flags().String("table", "", "print a scan's whole table in this `FORMAT`: csv or json")
	completeWith(command, "table", "csv", "json")
	command.MarkFlagsMutuallyExclusive("json", "table")
	return jobOrScanCommand(command, func(service *client, name string, _ []string) error {
		if *format != "" {
			return badInput("--table is for a scan, and %s is a job", name)
		}
		found, err := service.jobs.GetJob(command.Context(), &v1.GetJobRequest{Name: name})
		if err != nil {
			return err
		}
		return service.printJob(command, found, *asJSON)
	}, func(service *client, name string, _ []string) error {
		return service.getScan(command, name, *format, *asJSON)
	})
}

func newListCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "list",
		Short: "List jobs or scans, the newest first",
		Example: `  larmor list --filter 'state = RUNNING OR state = QUEUED'
  larmor list --filter 'display_name : "itg" AND create_time > "2026-03-01"' --limit 0 --json`,
		Args:              operands(),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	newClient, asJSON := addServerFlags(command), addJSONFlag(command)
	filter := command.Flags().String("filter", "", "compare id, display_name, owner, state, nonlinear, scan or create_time, or give `TEXT` to search for")
	limit := command.Flags().Uint16("limit", 50, "the most to list, or 0 for all")
	ofScans := command.Flags().Bool("scans", false, "list scans instead of jobs")
	command.MarkFlagsMutuallyExclusive("scans", "filter")
	command.RunE = func(command *cobra.Command, _ []string) error {
		const largestPage = 500
		service, err := newClient()
		if err != nil {
			return err
		}
		service.showWarnings(command.Context())
		if *ofScans {
			return service.listScans(command, int(*limit), *asJSON)
		}
		all := new(v1.ListJobsResponse)
		for isFirst := true; isFirst || (all.GetNextPageToken() != "" && len(all.GetJobs()) != int(*limit)); isFirst = false {
			request := &v1.ListJobsRequest{Filter: *filter, PageSize: largestPage, PageToken: all.GetNextPageToken()}
			if *limit > 0 {
				request.PageSize = int32(min(int(*limit)-len(all.GetJobs()), largestPage))
			}
			page, err := service.jobs.ListJobs(command.Context(), request)
			if err != nil {
				return err
			}
			page.Jobs, all = slices.Concat(all.GetJobs(), page.GetJobs()), page
		}
		if *asJSON {
			return printJSON(command.OutOrStdout(), all)
		}
		if err := printJobs(command.OutOrStdout(), all.GetJobs()); err != nil || all.GetNextPageToken() == "" {
			return err
		}
		fmt.Fprintf(command.ErrOrStderr(), "%d of %d jobs; --limit 0 lists all.\n", len(all.GetJobs()), all.GetTotalSize())
		return nil
	}
	return command
}

func printJobs(w io.Writer, jobs []*v1.Job) error {
	table := newTable(w)
	fmt.Fprintln(table, "ID\tSTATE\tDONE\tSUBMITTED\tNAME\tLAST ROW")
	for _, listed := range jobs {
		fmt.Fprintf(table, "%s\t%s\t%.0f%%\t%s\t%.40s\t%s\n", listed.GetId(), job.StateName(listed.GetState()), 100*listed.GetProgress().GetFraction(),
			describeTime(listed.GetCreateTime()), oneLine(listed.GetDisplayName()), headline(listed))
	}
	return table.Flush()
}
