package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	v1 "larmor/services/gen/larmor/v1"
)

const valuesHelp = `VALUES are numbers and ranges between commas. A range is FIRST:LAST:COUNT, in equal steps, or
FIRST:LAST:COUNT:log, in equal ratios. Each further --vary multiplies the points, and a --with does not.`

// addAxisFlags adds --vary and --with, whose order matters.
func addAxisFlags(command *cobra.Command) *[]*v1.ScanAxis {
	axes := new([]*v1.ScanAxis)
	command.Flags().Var(axisValue{axes, false}, "vary", "a key of the deck and its values, as in KY=0.1:1.0:10; may be repeated")
	command.Flags().Var(axisValue{axes, true}, "with", "a key that moves in step with the one before it, and has as many values")
	return axes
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
