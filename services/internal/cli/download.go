package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"connectrpc.com/connect"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/download"
	"larmor/services/internal/job"
	"larmor/services/internal/rundir"
	"larmor/services/internal/scan"
)

var errNothingToCopy = errors.New("there is nothing to download")

func newDownloadCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "download ID DIR",
		Short: "Copy a job's run directory, or a scan's",
		Long: `Copy a job's run directory to DIR, where CGYRO's tools can read it and ` + "`larmor run`" + ` can go on with it.
If DIR has a file that differs from the job's, or another run's output, nothing is changed unless --force is
given. Then an earlier copy of the job is brought up to date, and any other run or scan moves whole to a
sub-folder such as DIR/replaced-001. Your other files stay.

A scan comes with its table, its plot and its points' directories, as ` + "`larmor scan`" + ` writes them.`,
		Args: operands("ID", "DIR"),
	}
	asJSON := addJSONFlag(command)
	force := command.Flags().Bool("force", false, "replace files that differ, and move another run to a sub-folder")
	return jobOrScanCommand(command, func(service *client, name string, args []string) error {
		ctx, stop := interruptible(command)
		defer stop()
		target := args[0]
		if _, err := scan.Load(target); err == nil {
			return badInput("%s holds a scan: name another directory for a job", target)
		}
		found, err := service.jobs.GetJob(ctx, &v1.GetJobRequest{Name: name})
		if err != nil {
			return err
		}
		if !job.IsAtRest(found.GetState()) {
			fmt.Fprintf(command.ErrOrStderr(), "warning: the job is %s, so its files are still changing\n", job.StateName(found.GetState()))
		}
		copied, err := service.download(ctx, name, target, *force)
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(command.OutOrStdout(), copied)
		}
		files := slices.Concat(copied.GetFiles(), copied.GetEarlierFiles())
		var total uint64
		for _, file := range files {
			total += uint64(file.GetSizeBytes())
		}
		fmt.Fprintf(command.ErrOrStderr(), "Copied %s, %s, to %s\n", english.Plural(len(files), "file", ""), humanize.IBytes(total), target)
		return nil
	}, func(service *client, name string, args []string) error {
		ctx, stop := interruptible(command)
		defer stop()
		return service.downloadScan(ctx, command, name, args[0], *force, *asJSON)
	})
}

// interruptible is so that no signal leaves gigabytes of half-fetched files behind.
func interruptible(command *cobra.Command) (context.Context, context.CancelFunc) {
	outliveReaders(command)
	signals := []os.Signal{syscall.SIGINT, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(command.Context(), signals...)
}

// download fetches all the files beside their places before it moves any into place.
func (c *client) download(ctx context.Context, name, target string, force bool) (*v1.ListFilesResponse, error) {
	listing, err := c.listForDownload(ctx, name)
	if err != nil {
		return nil, err
	}
	place, err := download.Open(target)
	if err != nil {
		return nil, explainPlaceFailure(err)
	}
	defer place.Close()
	copied := new(v1.ListFilesResponse)
	if copied.Files, err = c.fetchAll(ctx, name, rundir.InCopyOrder(listing.GetFiles(), (*v1.File).GetFilename), place); err != nil {
		return nil, err
	}
	if copied.EarlierFiles, err = c.fetchAll(ctx, name, listing.GetEarlierFiles(), place); err != nil {
		return nil, err
	}
	// Files that vanished with the job or its directory are not to be passed over.
	if _, err := c.listForDownload(ctx, name); err != nil {
		return nil, err
	}
	aside, err := place.Commit(force)
	announceAside(c.notices, aside)
	if err != nil {
		return nil, explainPlaceFailure(err)
	}
	return copied, nil
}

// listForDownload lists a job's files, unless they are gone.
func (c *client) listForDownload(ctx context.Context, name string) (*v1.ListFilesResponse, error) {
	found, err := c.jobs.GetJob(ctx, &v1.GetJobRequest{Name: name})
	if err != nil {
		return nil, err
	}
	listing, err := c.jobs.ListFiles(ctx, &v1.ListFilesRequest{Parent: name})
	if err != nil {
		return nil, err
	}
	hasRows := slices.ContainsFunc(listing.GetFiles(), func(file *v1.File) bool {
		return file.GetFilename() == rundir.TimesFile || file.GetFilename() == rundir.EventsFile
	})
	switch {
	case len(listing.GetFiles()) == 0:
		err = fmt.Errorf("%w: the run directory of job %s is missing from the service, or is empty", errNothingToCopy, found.GetId())
	case found.GetState() == job.Succeeded && !hasRows:
		err = fmt.Errorf("%w: job %s has succeeded, but its output has been removed from its run directory", errNothingToCopy, found.GetId())
	}
	return listing, withStatus(statusNotFound, err)
}

func (c *client) fetchAll(ctx context.Context, name string, files []*v1.File, place *download.Place) (fetched []*v1.File, err error) {
	for _, file := range files {
		err := place.Add(file.GetFilename(), func(path string) (err error) {
			file.SizeBytes, err = c.fetch(ctx, name, file.GetFilename(), path)
			return err
		})
		if connect.CodeOf(err) == connect.CodeNotFound {
			continue // a running solver has renamed it
		} else if err != nil {
			return nil, err
		}
		fetched = append(fetched, file)
	}
	return fetched, nil
}

func explainPlaceFailure(err error) error {
	if errors.Is(err, download.ErrBusy) || errors.Is(err, rundir.ErrInUse) || errors.Is(err, scan.ErrBusy) {
		return withStatus(statusNoResources, err)
	}
	return withStatus(statusBadInput, err)
}

func announceAside(w io.Writer, folder string) {
	if folder != "" {
		fmt.Fprintln(w, "The results that were there are now in", plain(folder))
	}
}

// fetch copies one file. After a lost connection it begins again, since the file may have been replaced.
func (c *client) fetch(ctx context.Context, name, filename, path string) (size int64, err error) {
	err = c.persist(ctx, func() (bool, error) {
		file, err := os.Create(path)
		if err != nil {
			return false, err
		}
		size = 0
		progressed, err := receive(ctx, c.jobs.ReadFile, &v1.ReadFileRequest{Parent: name, Filename: filename}, func(chunk *v1.ReadFileResponse) error {
			size += int64(len(chunk.GetData()))
			_, err := file.Write(chunk.GetData())
			return err
		})
		return progressed, errors.Join(err, file.Close())
	})
	return size, err
}
