package cli

import (
	"context"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/job"
)

func newCancelCommand() *cobra.Command {
	command := &cobra.Command{Use: "cancel ID", Short: "End a job or a scan with checkpoints, keeping its files"}
	return stopCommand(command, func(ctx context.Context, service *client, name string) (*v1.Job, error) {
		return service.jobs.CancelJob(ctx, &v1.CancelJobRequest{Name: name})
	}, (*client).cancelScan)
}

func newSuspendCommand() *cobra.Command {
	command := &cobra.Command{Use: "suspend ID", Short: "Set a job aside with a checkpoint, until it is resumed"}
	return stopCommand(command, func(ctx context.Context, service *client, name string) (*v1.Job, error) {
		return service.jobs.SuspendJob(ctx, &v1.SuspendJobRequest{Name: name})
	}, func(*client, *cobra.Command, string, bool, bool) error {
		return badInput("a scan is not suspended: cancel it, and it can be resumed all the same")
	})
}

func stopCommand(command *cobra.Command, stop func(context.Context, *client, string) (*v1.Job, error),
	stopScan func(service *client, command *cobra.Command, name string, wait, asJSON bool) error,
) *cobra.Command {
	asJSON := addJSONFlag(command)
	hasty := command.Flags().Bool("no-wait", false, "return before it has stopped")
	return jobOrScanCommand(command, func(service *client, name string, _ []string) error {
		stopped, err := stop(command.Context(), service, name)
		if err == nil && !*hasty {
			stopped, err = service.follow(command.Context(), &v1.WatchJobRequest{Name: name, SkipHistory: true}, func(response *v1.WatchJobResponse) error {
				if changed := response.GetJob(); changed != nil && changed.GetState() != job.Cancelling && changed.GetState() != job.Suspending {
					return errEnough
				}
				return nil
			})
		}
		if err != nil {
			return err
		}
		return service.printJob(command, stopped, *asJSON)
	}, func(service *client, name string, _ []string) error {
		return stopScan(service, command, name, !*hasty, *asJSON)
	})
}

func newResumeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "resume ID",
		Short: "Go on with a stopped or failed job or scan, or extend one",
		Long: `Queue a suspended, cancelled or failed job again. It goes on from its checkpoint.
With --until, extend a job, whether it has succeeded or is still under way.

For a scan, queue the points that are missing. --vary or --points gives its keys new values, and --until
takes the unconverged points further.`,
		Example: "  larmor resume $id --until 1000 -n 4 --wait",
	}
	resources, asJSON := addResourceFlags(command), addJSONFlag(command)
	until := addUntilFlag(command, "end at this simulated `TIME` instead")
	wait, axes := addWaitFlag(command), addAxisFlags(command)
	return jobOrScanCommand(command, func(service *client, name string, _ []string) error {
		if len(*axes) > 0 {
			return badInput("--vary and --points are for a scan, and %s is a job", name)
		}
		ctx := command.Context()
		request := &v1.ResumeJobRequest{Name: name, Until: until()}
		if proto.Size(resources) > 0 {
			before, err := service.jobs.GetJob(ctx, &v1.GetJobRequest{Name: name})
			if err != nil {
				return err
			}
			request.Resources = mergedResources(before.GetResources(), resources)
		}
		resumed, err := service.jobs.ResumeJob(ctx, request)
		if err != nil {
			return err
		}
		if *wait {
			return service.await(command, resumed, *asJSON)
		}
		return service.printJob(command, resumed, *asJSON)
	}, func(service *client, name string, _ []string) error {
		return service.resumeScan(command, &v1.ResumeScanRequest{Name: name, Axes: *axes, Until: until(), Resources: resources}, *wait, *asJSON)
	})
}

// mergedResources lets the flags that were not given keep their values.
func mergedResources(before, flags *v1.Resources) *v1.Resources {
	merged := new(v1.Resources)
	proto.Merge(merged, before)
	proto.Merge(merged, flags)
	return merged
}

func addWaitFlag(command *cobra.Command) *bool {
	return command.Flags().Bool("wait", false, "show its progress, and exit with its status when it ends")
}

// await is --wait: progress goes to standard error, and with --json the ended job to standard output.
func (c *client) await(command *cobra.Command, queued *v1.Job, asJSON bool) error {
	ended, err := c.narrate(command.Context(), queued.GetName(), command.ErrOrStderr())
	if err == nil && asJSON {
		err = printJSON(command.OutOrStdout(), ended)
	}
	if err != nil {
		return err
	}
	return exitWith(statusOfJob(ended))
}

func newDeleteCommand() *cobra.Command {
	command := &cobra.Command{Use: "delete ID", Short: "Remove a job or a scan, and its files"}
	force := command.Flags().Bool("force", false, "kill it if it is under way")
	return jobOrScanCommand(command, func(service *client, name string, _ []string) error {
		_, err := service.jobs.DeleteJob(command.Context(), &v1.DeleteJobRequest{Name: name, Force: *force})
		return err
	}, func(service *client, name string, _ []string) error {
		_, err := service.scans.DeleteScan(command.Context(), &v1.DeleteScanRequest{Name: name, Force: *force})
		return err
	})
}
