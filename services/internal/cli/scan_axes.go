package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/rundir"
	"larmor/services/internal/scan"
)

const valuesHelp = `VALUES are numbers and ranges between commas. A range is FIRST:LAST:COUNT, in equal steps, or
FIRST:LAST:COUNT:log, in equal ratios. Each further --vary multiplies the points, and a --with does not.
--points reads a CSV file whose first row has keys, and each other row a point.`

const mostPointsFileBytes = 128 << 20

// addAxisFlags adds --vary, --with and --points, whose order matters.
func addAxisFlags(command *cobra.Command) *[]*v1.ScanAxis {
	axes := new([]*v1.ScanAxis)
	command.Flags().Var(axisValue{axes, false}, "vary", "a key of the deck and its values, as in KY=0.1:1.0:10; may be repeated")
	command.Flags().Var(axisValue{axes, true}, "with", "a key that moves in step with the one before it, and has as many values")
	command.Flags().Var(pointsValue{axes, command}, "points", "a CSV table with a column for each key and a row for each point")
	cobra.CheckErr(command.MarkFlagFilename("points", "csv", "tsv", "txt"))
	return axes
}

type pointsValue struct {
	axes    *[]*v1.ScanAxis
	command *cobra.Command
}

func (pointsValue) Type() string { return "FILE" }

func (pointsValue) String() string { return "" }

func (p pointsValue) Set(path string) error {
	text, err := rundir.ReadText(path, mostPointsFileBytes)
	if err != nil {
		return err
	}
	axes, repeats, err := scan.ReadPoints(text)
	if len(repeats) > 0 {
		fmt.Fprintf(p.command.ErrOrStderr(), "warning: %s: %s. Each point is run and listed once\n", plain(path), scan.ListChanges(repeats))
	}
	*p.axes = append(*p.axes, axes...)
	return err
}

type axisValue struct {
	axes            *[]*v1.ScanAxis
	followsPrevious bool
}

func (axisValue) Type() string { return "KEY=VALUES" }

func (axisValue) String() string { return "" }

func (a axisValue) Set(text string) error {
	key, values, ok := strings.Cut(text, "=")
	if !ok {
		return errors.New("it must be KEY=VALUES, such as KY=0.1:1.0:10 or Q=1.4,2")
	}
	*a.axes = append(*a.axes, &v1.ScanAxis{Key: key, ValuesText: values, FollowsPrevious: a.followsPrevious})
	return nil
}
