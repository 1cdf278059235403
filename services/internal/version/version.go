// Package version names this release of Larmor.
package version

import (
	"strings"

	"larmor"
)

// Number is the one in the file VERSION, which the solver and the packages take too.
var Number = strings.TrimSpace(larmor.VersionFile)
