package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/scan"
)

// WriteRun writes or replaces a run's page. The error is web.ErrNotBuilt if this program has no dashboard.
func WriteRun(path, title string, run *v1.StoredRun) error {
	page := newPage(title)
	page.Subject = &v1.ReportPage_Run{Run: run}
	lines := slices.Clone(run.GetSummary().GetAnswer())
	for _, doubt := range run.GetSummary().GetWarnings() {
		lines = append(lines, doubt.GetMessage())
	}
	return write(path, page, lines)
}

// WriteScan is WriteRun for a scan with its points. The title is its display name, or else names its keys.
// The runs are those of ReadWarnedPoints, if any.
func WriteScan(path string, subject *v1.Scan, runs map[string]*v1.StoredRun) error {
	var keys []string
	for _, axis := range subject.GetAxes() {
		keys = append(keys, axis.GetKey())
	}
	page := newPage(cmp.Or(subject.GetDisplayName(), "Scan of "+strings.Join(keys, ", ")))
	page.Subject = &v1.ReportPage_Scan{Scan: proto.CloneOf(subject)}
	page.GetScan().Branches, page.PointRuns = scan.Branches(subject), runs
	lines := slices.Concat(subject.GetThreshold().GetAnswer(), subject.GetConvergence().GetReport().GetAnswer())
	for _, point := range subject.GetPoints() {
		answer := strings.Join(point.GetAnswer().GetAnswer(), "; ")
		lines = append(lines, point.GetLabel()+": "+cmp.Or(answer, point.GetMessage(), "no answer yet"))
	}
	return write(path, page, lines)
}

// write leaves the old page or the new one, whatever happens, so a browser may reload it at any time.
func write(path string, page *v1.ReportPage, lines []string) error {
	html, err := render(page, lines)
	if err != nil {
		return err
	}
	if err := scan.Replace(path, string(html)); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}
