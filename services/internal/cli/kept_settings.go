package cli

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/rundir"
	"larmor/services/internal/solver"
	"larmor/services/internal/syntax"
)

// warnOfKeptSettings is for a command that takes only the deck from a directory, where `larmor run` would
// also take what --set gave earlier. It passes over the keys that this command sets or varies.
func warnOfKeptSettings(ctx context.Context, w io.Writer, path string, findSolver func() (solver.Program, error), overrides []string, varied []*v1.ScanAxis) {
	dir, err := rundir.Resolve(path)
	if err != nil || !dir.HasResults() {
		return
	}
	kept := keptSettings(ctx, dir, findSolver)
	for _, axis := range varied {
		overrides = append(slices.Clip(overrides), axis.GetKey()+"=")
	}
	for _, override := range overrides {
		delete(kept, syntax.KeyOf(override))
	}
	var flags []string
	for _, key := range slices.Sorted(maps.Keys(kept)) {
		flags = append(flags, fmt.Sprint("--set ", key, "=", kept[key]))
	}
	if len(flags) > 0 {
		fmt.Fprintf(w, "warning: this takes the deck as it is written. The run in that directory also has %s, which holds here only if you give it again\n", plain(strings.Join(flags, " ")))
	}
}

// keptSettings asks the solver, which knows whether the deck's lines have been edited since. A client of
// a service may have none.
func keptSettings(ctx context.Context, dir rundir.Dir, findSolver func() (solver.Program, error)) map[string]float64 {
	if program, err := findSolver(); err == nil {
		if validation, _ := program.Check(ctx, dir, solver.Target{Backend: v1.Backend_BACKEND_CPU}); validation.GetCourse() != nil {
			return validation.GetCourse().GetKeptSettings()
		}
	}
	summary, _ := solver.StoredSummary(dir)
	return summary.GetKeptSettings()
}
