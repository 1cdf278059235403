package cli

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"connectrpc.com/connect"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/job"
	"larmor/services/internal/rundir"
)

func newDownloadCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "download ID DIR",
		Short: "Copy a job's run directory, or a scan's",
		Long: `Copy a job's run directory to DIR, where CGYRO's tools can read it and ` + "`larmor run`" + ` can go on with it.
If a file there differs from the job's, nothing is changed unless --force is given.

A scan comes with its table, its plot and its points' directories, as ` + "`larmor scan`" + ` writes them.`,
		Args: operands("ID", "DIR"),
	}
	asJSON := addJSONFlag(command)
	force := command.Flags().Bool("force", false, "replace files that differ")
	return jobOrScanCommand(command, func(service *client, name string, args []string) error {
		ctx, stop := interruptible(command)
		defer stop()
		target := args[0]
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
			return printJSON(command.OutOrStdout(), &v1.ListFilesResponse{Files: copied})
		}
		var total uint64
		for _, file := range copied {
			total += uint64(file.GetSizeBytes())
		}
		fmt.Fprintf(command.ErrOrStderr(), "Copied %s, %s, to %s\n", english.Plural(len(copied), "file", ""), humanize.IBytes(total), target)
		return nil
	}, func(service *client, name string, args []string) error {
		ctx, stop := interruptible(command)
		defer stop()
		return service.downloadScan(ctx, command, name, args[0], *force, *asJSON)
	})
}

// interruptible is so that Ctrl-C leaves no gigabytes of half-fetched files behind.
func interruptible(command *cobra.Command) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(command.Context(), syscall.SIGINT, syscall.SIGTERM)
}

// download fetches all the files beside their places before it moves any into place.
func (c *client) download(ctx context.Context, name, target string, force bool) ([]*v1.File, error) {
	listing, err := c.jobs.ListFiles(ctx, &v1.ListFilesRequest{Parent: name})
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(target, 0o777); err != nil {
		return nil, withStatus(statusBadInput, err)
	}
	staging, err := os.MkdirTemp(target, ".download-")
	if err != nil {
		return nil, withStatus(statusBadInput, err)
	}
	defer os.RemoveAll(staging)

	var copied []*v1.File
	for _, file := range rundir.InCopyOrder(listing.GetFiles(), (*v1.File).GetFilename) {
		filename := file.GetFilename()
		if err := rundir.CheckName(filename); err != nil {
			return nil, fmt.Errorf("the service listed a bad file: %w", err)
		}
		staged, place := filepath.Join(staging, filename), filepath.Join(target, filename)
		if file.SizeBytes, err = c.fetch(ctx, name, filename, staged); connect.CodeOf(err) == connect.CodeNotFound {
			continue // a running solver has renamed it
		} else if err != nil {
			return nil, err
		}
		if !force && wouldChange(place, staged) {
			return nil, badInput("%s is there already, and differs from the job's: name another directory, or give --force", place)
		}
		copied = append(copied, file)
	}
	// Files that vanished because the job was deleted are not to be passed over.
	if _, err := c.jobs.GetJob(ctx, &v1.GetJobRequest{Name: name}); err != nil {
		return nil, err
	}
	for _, file := range copied {
		if err := os.Rename(filepath.Join(staging, file.GetFilename()), filepath.Join(target, file.GetFilename())); err != nil {
			return nil, err
		}
	}
	return copied, nil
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

func wouldChange(place, staged string) bool {
	if _, err := os.Lstat(place); errors.Is(err, fs.ErrNotExist) {
		return false
	}
	old, oldErr := hashFile(place)
	fresh, freshErr := hashFile(staged)
	return oldErr != nil || freshErr != nil || !bytes.Equal(old, fresh)
}

func hashFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hash.Sum(nil), err
}
