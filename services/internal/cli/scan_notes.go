package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/scan"
)

// tableWidth is what a point's message may fill its row to.
const tableWidth = 120

// warningNames are short enough for a row to hold several. docs/scans.md lists them.
var warningNames = map[string]string{
	"theta_resolution":    "theta",
	"energy_resolution":   "energy",
	"pitch_resolution":    "pitch",
	"field_line_length":   "line",
	"radial_resolution":   "kx",
	"toroidal_resolution": "ky",
	"radial_box":          "x-box",
	"toroidal_box":        "y-box",
	"time_step":           "step",
	"damaged_output":      "damaged",
}

// warningKindsOf gives each kind in the words of the first point that has it.
func warningKindsOf(points ...*v1.ScanPoint) (kinds []*v1.WarningKind) {
	for _, point := range points {
		isCounted := map[string]bool{}
		for _, warning := range point.GetAnswer().GetWarnings() {
			code := warning.GetCode()
			if i := slices.IndexFunc(kinds, func(kind *v1.WarningKind) bool { return kind.GetCode() == code }); i < 0 {
				kinds = append(kinds, &v1.WarningKind{Code: code, Count: 1, Point: point.GetLabel(), Message: warning.GetMessage()})
			} else if !isCounted[code] {
				kinds[i].Count++
			}
			isCounted[code] = true
		}
	}
	return kinds
}

func namesOfWarnings(kinds ...*v1.WarningKind) (names []string) {
	for _, kind := range kinds {
		names = append(names, oneLine(cmp.Or(warningNames[kind.GetCode()], kind.GetCode())))
	}
	return names
}

func printWarningKinds(w io.Writer, kinds []*v1.WarningKind, points int) {
	for _, kind := range kinds {
		where := oneLine(scan.FolderName(kind.GetPoint()))
		if kind.GetCount() > 1 {
			where = fmt.Sprintf("%d of %d points, such as %s", kind.GetCount(), points, where)
		}
		fmt.Fprintf(w, "warning: %s, at %s:\n  %s\n", namesOfWarnings(kind)[0], where, oneLine(kind.GetMessage()))
	}
}

// footnotes are the messages that were too long for their rows.
type footnotes struct {
	lines []string
	marks map[string]string
}

// endRow adds to a row its point's message, or a mark for that, and the names of its warnings.
func (f *footnotes) endRow(row string, point *v1.ScanPoint) string {
	message, names := oneLine(scan.Message(point)), strings.Join(namesOfWarnings(warningKindsOf(point)...), ",")
	with := func(message string) string {
		return strings.TrimRight(row+strings.Trim(message+"; "+names, "; "), " ")
	}
	if whole := with(message); message == "" || utf8.RuneCountInString(whole) <= tableWidth {
		return whole
	}
	if f.marks[message] == "" {
		f.marks[message] = fmt.Sprintf("[%d]", len(f.lines)+1)
		f.lines = append(f.lines, f.marks[message]+" "+message)
	}
	return with(f.marks[message])
}

// printWithNotes takes a table's aligned lines, and fills its last column. What does not fit there goes to
// notices, so that w keeps one line for each point.
func printWithNotes(w, notices io.Writer, lines []string, points []*v1.ScanPoint) error {
	if slices.ContainsFunc(points, func(point *v1.ScanPoint) bool { return scan.Remarks(point) != "" }) {
		lines[0] += "NOTES"
	}
	lines[0] = strings.TrimRight(lines[0], " ")
	notes := footnotes{marks: map[string]string{}}
	for i, point := range points {
		lines[i+1] = notes.endRow(lines[i+1], point)
	}
	err := printLines(w, lines)
	for _, line := range notes.lines {
		fmt.Fprintln(notices, line)
	}
	printWarningKinds(notices, warningKindsOf(points...), len(points))
	return err
}
