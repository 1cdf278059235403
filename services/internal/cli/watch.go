package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/job"
)

func newWatchCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "watch ID",
		Short: "Follow a job or a scan until it ends, and exit with its status",
		Long: `Follow a job until it succeeds, fails or is cancelled, and exit with its status. It goes on across a
restart of the service. With --json, each line has the job if it changed, the solver's next events,
and a cursor; or the whole scan.`,
	}
	asJSON := addJSONFlag(command)
	cursor := command.Flags().String("cursor", "", "with --json, go on after the line that had this `CURSOR`")
	return jobOrScanCommand(command, func(service *client, name string, _ []string) (err error) {
		var ended *v1.Job
		if *asJSON {
			ended, err = service.follow(command.Context(), &v1.WatchJobRequest{Name: name, Cursor: *cursor}, func(response *v1.WatchJobResponse) error {
				return printJSON(command.OutOrStdout(), response)
			})
		} else {
			ended, err = service.narrate(command.Context(), name, command.OutOrStdout())
		}
		if err != nil {
			return err
		}
		return exitWith(statusOfJob(ended))
	}, func(service *client, name string, _ []string) error {
		return service.watchScan(command, name, *asJSON)
	})
}

// errEnough ends follow early.
var errEnough = errors.New("enough")

// follow watches a job, across lost connections, and returns it as it was last seen.
func (c *client) follow(ctx context.Context, request *v1.WatchJobRequest, take func(*v1.WatchJobResponse) error) (latest *v1.Job, err error) {
	err = c.persist(ctx, func() (bool, error) {
		return receive(ctx, c.jobs.WatchJob, request, func(response *v1.WatchJobResponse) error {
			request.Cursor = response.GetCursor()
			if response.GetJob() != nil {
				latest = response.GetJob()
			}
			return take(response)
		})
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return latest, err
}

// narrate tells a person how a job goes, until it ends.
func (c *client) narrate(ctx context.Context, name string, w io.Writer) (*v1.Job, error) {
	story := narrator{w: w, isTerminal: isTerminal(w)}
	defer story.clearLine()
	return c.follow(ctx, &v1.WatchJobRequest{Name: name, SkipHistory: true}, func(response *v1.WatchJobResponse) error {
		if changed := response.GetJob(); changed != nil {
			story.tell(changed)
		}
		return nil
	})
}

type narrator struct {
	w          io.Writer
	isTerminal bool
	lastState  string
	lastLine   time.Time
}

func (n *narrator) clearLine() {
	if n.isTerminal {
		fmt.Fprint(n.w, "\r\033[K")
	}
}

func (n *narrator) tell(changed *v1.Job) {
	// A log gets a line now and then, where a terminal's is rewritten.
	const logPeriod = 5 * time.Second
	n.clearLine()
	progress := strings.TrimSuffix(describeProgress(changed)+", "+headline(changed), ", ")
	if state := strings.TrimSuffix(describeState(changed)+": "+plain(changed.GetStateMessage()), ": "); state != n.lastState {
		if job.IsAtRest(changed.GetState()) && changed.GetStartTime() != nil {
			fmt.Fprintln(n.w, progress)
		}
		n.lastState, n.lastLine = state, time.Now()
		fmt.Fprintln(n.w, state)
	}
	switch {
	case changed.GetState() != job.Running:
	case n.isTerminal:
		fmt.Fprintf(n.w, "%.79s", progress)
	case time.Since(n.lastLine) >= logPeriod:
		n.lastLine = time.Now()
		fmt.Fprintln(n.w, progress)
	}
}

func newLogsCommand() *cobra.Command {
	command := &cobra.Command{Use: "logs ID", Short: "Print what a job's solver has printed"}
	request := new(v1.StreamLogsRequest)
	asJSON := addJSONFlag(command)
	command.Flags().BoolVarP(&request.Follow, "follow", "f", false, "go on until the job ends")
	tail := command.Flags().Uint32("tail-bytes", 0, "begin with the whole lines in the last `N` bytes")
	return jobCommand(command, func(service *client, name string, _ []string) error {
		request.Name, request.Offset = name, -int64(*tail)
		return service.persist(command.Context(), func() (bool, error) {
			return receive(command.Context(), service.jobs.StreamLogs, request, func(response *v1.StreamLogsResponse) error {
				request.Offset = response.GetNextOffset()
				if *asJSON {
					return printJSON(command.OutOrStdout(), response)
				}
				_, err := io.WriteString(command.OutOrStdout(), plain(strings.ReplaceAll(response.GetText(), "\r", "")))
				return err
			})
		})
	})
}
