package report

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	v1 "larmor/services/gen/larmor/v1"
)

// WriteRun writes or replaces a run's page. The error is web.ErrNotBuilt if this program has no dashboard.
func WriteRun(path, title string, run *v1.StoredRun) error {
	page := newPage(title)
	page.Subject = &v1.ReportPage_Run{Run: run}
	lines := run.GetSummary().GetAnswer()
	for _, doubt := range run.GetSummary().GetWarnings() {
		lines = append(lines[:len(lines):len(lines)], doubt.GetMessage())
	}
	return write(path, page, lines)
}

// WriteScan is WriteRun for a scan with its points. The title is its display name, or else names its keys.
func WriteScan(path string, scan *v1.Scan) error {
	var keys []string
	for _, axis := range scan.GetAxes() {
		keys = append(keys, axis.GetKey())
	}
	page := newPage(cmp.Or(scan.GetDisplayName(), "Scan of "+strings.Join(keys, ", ")))
	page.Subject = &v1.ReportPage_Scan{Scan: scan}
	var lines []string
	for _, point := range scan.GetPoints() {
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
	partial := filepath.Join(filepath.Dir(path), ".report-"+rand.Text())
	if err = os.WriteFile(partial, html, 0o666); err == nil {
		err = os.Rename(partial, path)
	}
	if err != nil {
		_ = os.Remove(partial) // it may never have been made
		return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}
