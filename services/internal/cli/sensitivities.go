package cli

import (
	"fmt"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/scan"
)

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
