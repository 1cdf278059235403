package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/rundir"
	"larmor/services/internal/scan"
	"larmor/services/internal/solver"
	"larmor/services/internal/syntax"
)

// deckFlags name the deck that a command examines: a directory's or a built-in example, with changes.
type deckFlags struct {
	example    string
	overrides  []string
	findSolver func() (solver.Program, error)
}

// addDeckFlags adds --example, --set and --solver, and has the command take DIR unless it is given an example.
func addDeckFlags(command *cobra.Command) *deckFlags {
	d := &deckFlags{findSolver: addSolverFlag(command)}
	command.Flags().StringVar(&d.example, "example", "", "in place of DIR, the `NAME` of a built-in deck: "+strings.Join(exampleIDs(), ", "))
	command.Flags().StringArrayVar(&d.overrides, "set", nil, "override a key of the deck, as `KEY=VALUE`; may be repeated")
	completeWith(command, "example", exampleIDs()...)
	command.ValidArgsFunction = completeDirectory
	command.Args = func(command *cobra.Command, args []string) error {
		if d.example != "" {
			return operands()(command, args)
		}
		return operands("DIR")(command, args)
	}
	return d
}

// scratchCopy puts the deck in a new directory, which the caller removes.
func (d *deckFlags) scratchCopy(args []string) (rundir.Dir, error) {
	if d.example != "" {
		example, err := findExample(d.example)
		if err != nil {
			return "", err
		}
		return rundir.Scratch(example.GetDeck())
	}
	dir, err := rundir.Resolve(args[0])
	if err != nil {
		return "", withStatus(statusBadInput, err)
	}
	deck, err := rundir.ReadDeck(string(dir))
	if err != nil {
		return "", withStatus(statusBadInput, err)
	}
	return rundir.Scratch(deck)
}

// readDeckWith writes the overrides into a copy of the deck, for runs that get a directory of their own.
func readDeckWith(path string, overrides []string, varied []*v1.ScanAxis) (*v1.Deck, error) {
	deck, err := rundir.ReadDeck(path)
	if err != nil || len(overrides) == 0 {
		return deck, err
	}
	for _, override := range overrides {
		key := syntax.KeyOf(override)
		if key == "" {
			return nil, fmt.Errorf("--set takes KEY=VALUE, not %q", override)
		}
		for _, axis := range varied {
			if strings.EqualFold(key, strings.TrimSpace(axis.GetKey())) {
				return nil, fmt.Errorf("%s is both set and varied", key)
			}
		}
	}
	return scan.Set(deck, overrides...), nil
}

// checker has the solver validate and plan a deck, with the overrides.
type checker func(solver.Target) (*v1.Validation, error)

// examine calls use with the checker of the deck. A directory is read where it is, and left unchanged.
func (d *deckFlags) examine(ctx context.Context, args []string, use func(checker) error) error {
	program, err := d.findSolver()
	if err != nil {
		return err
	}
	var dir rundir.Dir
	if d.example != "" {
		if dir, err = d.scratchCopy(args); err != nil {
			return err
		}
		defer func() { _ = dir.Remove() }() // it is only a temporary directory
	} else if dir, err = rundir.Resolve(args[0]); err != nil {
		return withStatus(statusBadInput, err)
	}
	return use(func(target solver.Target) (*v1.Validation, error) {
		target.Overrides = d.overrides
		return program.Check(ctx, dir, target)
	})
}

// judge writes the remarks on a deck, and returns the exit status of one that has errors.
func judge(w io.Writer, validation *v1.Validation) error {
	printFindings(w, validation)
	if !validation.GetValid() {
		return exitWith(statusBadInput)
	}
	return nil
}
