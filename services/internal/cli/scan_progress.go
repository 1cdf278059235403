package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/scan"
)

// scanNarrator tells a person how a scan goes.
type scanNarrator struct{ narrator }

func newScanNarrator(w io.Writer) *scanNarrator {
	return &scanNarrator{narrator{w: w, isTerminal: isTerminal(w), lastLine: time.Now()}}
}

// ended tells of a point that has.
func (n *scanNarrator) ended(described *v1.Scan, point *v1.ScanPoint) {
	n.clearLine()
	n.lastLine = time.Now()
	counts := described.GetCounts()
	line := fmt.Sprint(scan.FolderName(point.GetLabel()), " ", scan.Status(point), ": ", cmp.Or(describeAnswer(point.GetAnswer()), point.GetMessage()))
	fmt.Fprintf(n.w, "[%d/%d] %s\n", counts.GetTotal()-counts.GetWaiting()-counts.GetRunning(), counts.GetTotal(), oneLine(strings.TrimSuffix(line, ": ")))
}

// setAside tells of a point that starts again. It changes nothing, and so any goroutine may call it.
func (n *scanNarrator) setAside(label, why, folder string) {
	n.clearLine()
	fmt.Fprintln(n.w, oneLine(fmt.Sprintf("%s starts again, because %s. That run is now in %s", scan.FolderName(label), why, folder)))
}

// progress tells how far the running points have come or, if there are none, why not.
func (n *scanNarrator) progress(described *v1.Scan) {
	// A log gets a line now and then, where a terminal's is rewritten.
	const logPeriod = time.Minute
	var running []string
	reason := ""
	for _, point := range described.GetPoints() {
		if point.GetState() == scan.Running {
			running = append(running, fmt.Sprintf("%s %.0f%%", scan.FolderName(point.GetLabel()), 100*point.GetFraction()))
		} else if point.GetState() == scan.Waiting {
			reason = cmp.Or(reason, oneLine(point.GetMessage()))
		}
	}
	n.clearLine()
	switch line := oneLine("running " + strings.Join(running, ", ")); {
	case running == nil && reason != "" && reason != n.lastState:
		n.lastState = reason
		fmt.Fprintln(n.w, reason)
	case running == nil:
	case n.isTerminal:
		fmt.Fprintf(n.w, "%.79s", line)
	case time.Since(n.lastLine) >= logPeriod:
		n.lastLine = time.Now()
		fmt.Fprintf(n.w, "%.200s\n", line)
	}
}
