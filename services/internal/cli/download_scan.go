package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/download"
	"larmor/services/internal/rundir"
	"larmor/services/internal/scan"
)

// downloadScan makes the directory that `larmor scan` would have.
func (c *client) downloadScan(ctx context.Context, command *cobra.Command, name, target string, force, asJSON bool) error {
	stderr := command.ErrOrStderr()
	found, err := c.scans.GetScan(ctx, &v1.GetScanRequest{Name: name})
	if err != nil {
		return err
	}
	points := slices.DeleteFunc(slices.Clone(found.GetPoints()), func(point *v1.ScanPoint) bool { return point.GetJob() == "" })
	if len(points) == 0 {
		return withStatus(statusNotFound, fmt.Errorf("%w: none of the points of %s has a job any more", errNothingToCopy, found.GetId()))
	}
	if scan.IsRunning(found) {
		fmt.Fprintln(stderr, "warning: the scan is running, so its files are still changing")
	}
	if err := scan.CheckFolder(target); err != nil {
		return withStatus(statusBadInput, err)
	}
	lock, err := scan.Lock(ctx, target)
	if err != nil {
		return explainPlaceFailure(err)
	}
	defer lock.Close()
	aside, err := download.ClaimForScan(target, found, force)
	if err != nil {
		return explainPlaceFailure(err)
	}
	announceAside(stderr, aside)

	// The other points are still worth having.
	var absences []error
	for _, point := range points {
		if err := rundir.CheckName(scan.FolderName(point.GetLabel())); err != nil {
			return fmt.Errorf("the service listed a bad point: %w", err)
		}
		_, err := c.download(ctx, point.GetJob(), string(scan.PointDir(target, point.GetLabel())), force)
		if errors.Is(err, errNothingToCopy) {
			absences = append(absences, fmt.Errorf("%s: %w", point.GetLabel(), err))
		} else if err != nil {
			return err
		}
	}
	folder := scanFolder{path: target}
	if err := folder.save(found); err != nil {
		return err
	}
	if asJSON {
		return errors.Join(append(absences, printJSON(command.OutOrStdout(), found))...)
	}
	fmt.Fprintf(stderr, "Copied %s to %s\n", english.Plural(len(points)-len(absences), "point", ""), target)
	folder.announce(stderr)
	return errors.Join(absences...)
}
