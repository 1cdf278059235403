package solver

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os/exec"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/results"
	"larmor/services/internal/rundir"
)

// SummaryFile holds a run's answer. It is absent while a solver runs, and after one was killed.
const SummaryFile = "summary.json"

// ReadSummary returns the answer that the last solver left in dir.
func ReadSummary(dir rundir.Dir) (*v1.RunSummary, error) {
	summary, _, err := readSummary(dir)
	return summary, err
}

// ReadCurrentSummary also returns the file as the solver wrote it, and refuses one that is of other rows than
// the run now has: CGYRO may have gone on with the run, and knows nothing of that file.
func ReadCurrentSummary(dir rundir.Dir, rows int) (*v1.RunSummary, string, error) {
	summary, text, err := readSummary(dir)
	if err != nil {
		return nil, "", err
	}
	// A silent run has no rows in files.
	if rows > 0 && rows != int(summary.GetRows()) {
		return nil, "", fmt.Errorf("%s is of %d rows and the run has %d", SummaryFile, summary.GetRows(), rows)
	}
	return summary, text, nil
}

func readSummary(dir rundir.Dir) (*v1.RunSummary, string, error) {
	const mostBytes = 1 << 20
	file, err := dir.Open(SummaryFile)
	if err != nil {
		return nil, "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, mostBytes))
	if err != nil {
		return nil, "", err
	}
	summary := new(v1.RunSummary)
	if err := (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(text, summary); err != nil {
		return nil, "", fmt.Errorf("%s: %w", SummaryFile, err)
	}
	return summary, string(text), nil
}

// Summarize works out the answer from the rows in any run directory, CGYRO's too. It writes nothing.
func (p Program) Summarize(ctx context.Context, dir rundir.Dir) (*v1.RunSummary, error) {
	command := exec.CommandContext(ctx, string(p), string(dir), "--summarize")
	summary := new(v1.RunSummary)
	if err := ask(ctx, command, summary); err != nil {
		return nil, err
	}
	return summary, nil
}

// Summary is ReadCurrentSummary, or else Summarize.
func (p Program) Summary(ctx context.Context, dir rundir.Dir) (*v1.RunSummary, error) {
	rows, _ := results.CountRows(dir)
	if summary, _, err := ReadCurrentSummary(dir, rows); err == nil {
		return summary, nil
	}
	return p.Summarize(ctx, dir)
}

// Brief returns a summary with only the parameters that say when the run was to end. The rest would be
// most of a list of jobs or points.
func Brief(summary *v1.RunSummary) *v1.RunSummary {
	brief := proto.CloneOf(summary)
	maps.DeleteFunc(brief.GetParameters(), func(key string, _ float64) bool {
		return key != "MAX_TIME" && key != "FREQ_TOL" && key != "FLUX_TOL"
	})
	return brief
}
