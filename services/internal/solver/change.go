package solver

import (
	"fmt"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/rundir"
)

// DescribeChange returns a text such as "KY was 0.3 and is 0.5".
func DescribeChange(change *v1.KeyChange) string {
	spell := func(value *float64) string {
		if value == nil {
			return "unused"
		}
		return formatFloat(*value)
	}
	key := change.GetKey()
	if change.GetFromProfiles() {
		key += " from " + rundir.ProfilesFile
	}
	return fmt.Sprintf("%s was %s and is %s", key, spell(change.Before), spell(change.After))
}
