package scan

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/syntax"
)

// row is a line of a table that has something in it. Its cells are trimmed, and the last is not empty.
type row struct {
	line  int
	cells []string
}

// ReadPoints reads a CSV table that has a column for each key and a row for each point, as axes that move
// in step. repeats has a sentence for each row that is the same point as an earlier one.
func ReadPoints(text string) (axes []*v1.ScanAxis, repeats []string, err error) {
	rows, err := splitTable(text)
	switch {
	case err != nil:
		return nil, nil, err
	case len(rows) == 0:
		return nil, nil, errors.New("it is empty: give it a row of keys, such as KY,Q, and a row of numbers for each point")
	}
	heading, rows := rows[0], rows[1:]
	if axes, err = axesOf(heading); err != nil {
		return nil, nil, fmt.Errorf("line %d: %w", heading.line, err)
	}
	if len(rows) == 0 {
		return nil, nil, fmt.Errorf("there is no point below the keys on line %d: add a row of numbers for each", heading.line)
	} else if len(rows) > MaxPoints {
		return nil, nil, fmt.Errorf("it has %d rows, and %w: split it", len(rows), errTooMany)
	}
	firstLines := map[string]int{}
	for _, row := range rows {
		values, err := valuesIn(row, heading)
		if err != nil {
			return nil, nil, fmt.Errorf("line %d: %w", row.line, err)
		}
		for i, value := range values {
			axes[i].Values = append(axes[i].Values, value)
		}
		if point := fmt.Sprint(values); firstLines[point] > 0 {
			repeats = append(repeats, fmt.Sprintf("line %d repeats line %d", row.line, firstLines[point]))
		} else {
			firstLines[point] = row.line
		}
	}
	return axes, repeats, nil
}

// comment does not match a row that begins with a spreadsheet's error, such as #N/A or #DIV/0!.
var comment = regexp.MustCompile(`(?m)^#([^A-Z\n].*)?$`)

// splitTable returns the rows from the heading on. The separator is the one that gives the heading the most keys.
func splitTable(text string) ([]row, error) {
	text = comment.ReplaceAllString(strings.NewReplacer("\r\n", "\n", "\r", "\n", "−", "-").Replace(text), "")
	var best []row
	var bestErr error
	mostKeys := -1
	for _, separator := range ",;\t" {
		rows, err := rowsOf(text, separator)
		rows, keys := fromHeading(rows), 0
		if len(rows) > 0 {
			keys = rows[0].count(isKey)
		}
		if keys > mostKeys {
			best, bestErr, mostKeys = rows, err, keys
		}
	}
	return best, bestErr
}

// rowsOf also returns the rows before an error.
func rowsOf(text string, separator rune) (rows []row, err error) {
	reader := csv.NewReader(strings.NewReader(text))
	// Trimming would take a tab before an empty cell for a blank.
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return rows, fmt.Errorf("%w: mend the quotation marks there", err)
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		for len(cells) > 0 && cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		if line, _ := reader.FieldPos(0); len(cells) > 0 {
			rows = append(rows, row{line, cells})
		}
	}
}

// fromHeading drops a title: the rows above the one with the most keys, of those before the first number.
func fromHeading(rows []row) []row {
	heading := 0
	for i, next := range rows {
		if next.count(isNumber) == next.count(isFilled) {
			break
		}
		if next.count(isKey) > rows[heading].count(isKey) {
			heading = i
		}
	}
	return rows[heading:]
}

func (r row) count(isOfKind func(string) bool) (cells int) {
	for _, cell := range r.cells {
		if isOfKind(cell) {
			cells++
		}
	}
	return cells
}

func isFilled(cell string) bool { return cell != "" }

func isKey(cell string) bool { return keyPattern.MatchString(strings.ToUpper(cell)) }

func isNumber(cell string) bool {
	_, err := syntax.Number(cell)
	return err == nil
}

func axesOf(heading row) (axes []*v1.ScanAxis, err error) {
	for _, cell := range heading.cells {
		switch key := strings.ToUpper(cell); {
		case cell == "":
		case !isKey(cell):
			return nil, fmt.Errorf("%.60q is not a key of input.cgyro: begin with a row of keys between commas, such as KY,Q, with no # before it", cell)
		case slices.Contains(Keys(axes), key):
			return nil, fmt.Errorf("%s has two columns: remove one", key)
		default:
			axes = append(axes, &v1.ScanAxis{Key: key, FollowsPrevious: len(axes) > 0})
		}
	}
	return axes, nil
}

var numberWithComma = regexp.MustCompile(`^[-+]?[\d. ]*,\d`)

func valuesIn(point, heading row) (values []float64, err error) {
	const withPoints = "write numbers with a decimal point and no comma, as in 0.5 or 1000"
	if len(point.cells) > len(heading.cells) {
		return nil, fmt.Errorf("%.80q has more cells than line %d has keys: name each column, and %s", strings.Join(point.cells, ","), heading.line, withPoints)
	}
	for i, key := range heading.cells {
		cell := ""
		if i < len(point.cells) {
			cell = point.cells[i]
		}
		switch value, err := syntax.Number(cell); {
		case key == "" && cell == "":
		case key == "":
			return nil, fmt.Errorf("%.40q is in column %d, which has no key: name that column, or remove it", cell, i+1)
		case cell == "":
			return nil, fmt.Errorf("%s has no value: give it one, or remove the row", key)
		case numberWithComma.MatchString(cell):
			return nil, fmt.Errorf("%s is %.40q, whose comma may mark decimals or thousands: %s", key, cell, withPoints)
		case err != nil:
			return nil, fmt.Errorf("%s: %w: write one there, or remove the row or the column", key, err)
		default:
			values = append(values, rounded(value))
		}
	}
	return values, nil
}
