package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/scan"
)

// addSensitivitiesFlag adds a short way to --set that key, to a command that has --set.
func addSensitivitiesFlag(command *cobra.Command) {
	keys := command.Flags().StringArray("sensitivities", nil, "with EIGEN_MODES, also differentiate each mode by these `KEYS`, such as KY,DLNTDR_1")
	command.PreRunE = func(command *cobra.Command, _ []string) error {
		if len(*keys) == 0 {
			return nil
		}
		return command.Flags().Set("set", scan.SensitivitiesKey+"="+strings.Join(*keys, ","))
	}
}

// slopeCells gives the fastest mode's ∂γ/∂x for each key. The table's files have the rest.
func slopeCells(answer *v1.RunSummary, keys []string) []string {
	cells := make([]string, len(keys))
	for i, key := range keys {
		if found := scan.Sensitivity(scan.LeadingMode(answer), key); found != nil {
			cells[i] = fmt.Sprintf("% .5g", found.GetGrowthRate())
		}
	}
	return cells
}
