package benchmark

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"larmor/services/internal/rundir"
	"larmor/services/internal/solver"
)

// CGYRO is an installation of it that somebody has built.
type CGYRO struct {
	executable string
	// root is the GACODE tree, whose parser turns a deck into the file that the executable reads.
	root string
}

const cgyroParser = "cgyro/bin/cgyro_parse.py"

// FindCGYRO takes the path of the compiled program, which is cgyro/src/cgyro in GACODE.
func FindCGYRO(path string) (*CGYRO, error) {
	executable, err := exec.LookPath(path)
	if err == nil {
		executable, err = filepath.Abs(executable)
	}
	if err == nil {
		executable, err = filepath.EvalSymlinks(executable)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not an executable file", path)
	}
	if _, err := os.Stat(filepath.Join(filepath.Dir(executable), filepath.Base(cgyroParser))); err == nil {
		return nil, fmt.Errorf("%s is CGYRO's launch script: give the compiled program, cgyro/src/cgyro", path)
	}
	for _, root := range []string{filepath.Join(executable, "../../.."), os.Getenv("GACODE_ROOT")} {
		if _, err := os.Stat(filepath.Join(root, cgyroParser)); root != "" && err == nil {
			root, err = filepath.Abs(root)
			return &CGYRO{executable, root}, err
		}
	}
	return nil, fmt.Errorf("CGYRO's parser, %s, is neither in the tree of %s nor under $GACODE_ROOT", cgyroParser, path)
}

func (c *CGYRO) run(ctx context.Context, d deck, layout Layout, launcher []string) (run *Run, err error) {
	d = d.with(fmt.Sprint("TOROIDALS_PER_PROC=", uint32(max(d.number("N_TOROIDAL"), 1))/layout.Toroidal))
	err = inScratch(d, func(dir rundir.Dir) error {
		parser := exec.CommandContext(ctx, "python3", "-B", filepath.Join(c.root, cgyroParser))
		parser.Dir, parser.Env = string(dir), append(os.Environ(), "PYTHONPATH="+filepath.Join(c.root, "f2py/pygacode"))
		if said, err := parser.CombinedOutput(); err != nil {
			return fmt.Errorf("CGYRO's parser failed (%w): %s", err, said)
		}
		// Its one argument says that this is no dry run.
		process := solver.Launch{Ranks: layout.Ranks, ThreadsPerRank: layout.Threads, Launcher: launcher}.Command(c.executable, "0")
		// It calls BLAS from its own threads, which keep large arrays on their stacks.
		process.Env = append(process.Env, "OPENBLAS_NUM_THREADS=1", "OMP_STACKSIZE="+cmp.Or(os.Getenv("OMP_STACKSIZE"), "400M"))
		process.Dir = string(dir)
		ended, err := execute(ctx, process)
		if err != nil {
			return err
		}
		if run, err = readCGYRO(dir, d.printStep()); err == nil {
			run.Label, run.WallSeconds, run.HostBytes = "CGYRO, "+layout.String(), ended.seconds, ended.peakBytes
		}
		return err
	})
	return run, err
}

// readCGYRO leaves the first print step out of the time per step.
func readCGYRO(dir rundir.Dir, printStep int) (*Run, error) {
	read := func(name string) string {
		text, _ := os.ReadFile(filepath.Join(string(dir), name)) // one that is missing has no rows
		return string(text)
	}
	// CGYRO exits 0 after an error.
	if _, complaint, failed := strings.Cut(read(rundir.InfoFile), "ERROR:"); failed {
		complaint, _, _ = strings.Cut(complaint, "\n")
		return nil, errors.New(strings.TrimSpace(complaint))
	}
	setup, steps, _ := strings.Cut(read(rundir.TimingFile), "Run time")
	rows := numberRows(steps)
	if len(rows) < 2 {
		return nil, errors.New("out.cgyro.timing has fewer than two print steps")
	}
	run := &Run{Backend: "cpu", Steps: len(rows) * printStep, TimedSteps: (len(rows) - 1) * printStep}
	for _, row := range rows[1:] {
		run.StepSeconds += row[len(row)-1] / float64(run.TimedSteps) // the last column is the total
	}
	for _, row := range numberRows(setup) {
		for _, seconds := range row {
			run.SetupSeconds += seconds
		}
	}
	checksums := numberRows(read("out.cgyro.prec"))
	for _, row := range checksums[:min(len(checksums), maxChecksums)] {
		run.Checksums = append(run.Checksums, row[0])
	}
	return run, nil
}

// numberRows returns the lines that have nothing but finite numbers.
func numberRows(text string) (rows [][]float64) {
	for line := range strings.Lines(text) {
		var row []float64
		words := strings.Fields(line)
		for _, word := range words {
			if value, err := strconv.ParseFloat(word, 64); err == nil && !math.IsNaN(value) && !math.IsInf(value, 0) {
				row = append(row, value)
			}
		}
		if len(row) > 0 && len(row) == len(words) {
			rows = append(rows, row)
		}
	}
	return rows
}
