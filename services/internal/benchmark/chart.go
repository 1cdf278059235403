package benchmark

import (
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ChartOfFile is Chart for the results in a file.
func ChartOfFile(path string) (chart string, err error) {
	const maxBytes = 64 << 20
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	// A Windows shell saves a command's output as UTF-16.
	results, err := ReadResults(transform.NewReader(io.LimitReader(file, maxBytes), unicode.BOMOverride(transform.Nop)))
	if err == nil {
		chart, err = Chart(results)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return chart, nil
}

// ReadResults reads what `larmor bench --suite --json` printed, once or several times. A row that was
// measured again replaces the earlier one.
func ReadResults(r io.Reader) (results []*Result, err error) {
	for decoder := json.NewDecoder(r); ; {
		result := new(Result)
		if err := decoder.Decode(result); errors.Is(err, io.EOF) {
			return results, nil
		} else if err != nil {
			return nil, fmt.Errorf("it is not the suite's JSON: %w", err)
		}
		if result.Version != FormatVersion {
			return nil, fmt.Errorf("it has a result of version %d, and this Larmor reads version %d", result.Version, FormatVersion)
		}
		if index := slices.IndexFunc(results, func(earlier *Result) bool { return earlier.Name == result.Name }); index < 0 {
			results = append(results, result)
		} else if result.Skipped == "" {
			results[index] = result
		}
	}
}

// The page shows through, so these are tones that stand out from both white and black.
const ink, cgyroColour, scaledColour, larmorColour = "#737b86", "#c2692a", "#6f9fd8", "#2f74d0"

// Chart draws the GPU-seconds per step of each case that has a published figure, as an SVG.
func Chart(results []*Result) (string, error) {
	const width, top, left, longest, barPitch, gap = 720, 44, 110, 340, 20, 16
	results = slices.DeleteFunc(slices.Clone(results), func(r *Result) bool {
		return r.Failure != "" || len(r.Runs) == 0 || r.Runs[0] == nil || r.Value(gpuSecondsKey) <= 0 || r.Value(cgyroGPUSecondsKey) <= 0
	})
	if len(results) == 0 {
		return "", errors.New("it has no GPU run of a published case: make them with `larmor bench --suite published --json`")
	}
	var body strings.Builder
	text := func(x float64, y int, style, words string) {
		fmt.Fprintf(&body, `<text x="%.1f" y="%d"%s>%s</text>`+"\n", x, y, style, html.EscapeString(words))
	}
	const title = "GPU-seconds per time step, with each case on its own scale. Shorter is better."
	text(0, 20, ` font-size="15" font-weight="600"`, title)
	y := top
	for _, result := range results {
		theirs, ours, scaled := result.Value(cgyroGPUSecondsKey), result.Value(gpuSecondsKey), result.Value(scaledGPUSecondsKey)
		bar := func(value float64, colour, label string) {
			length := longest * value / max(theirs, ours, scaled)
			fmt.Fprintf(&body, `<rect x="%d" y="%d" width="%.1f" height="15" rx="2" fill="%s"/>`+"\n", left, y, max(length, 1), colour)
			text(left+length+8, y+12, "", fmt.Sprintf("%.3g: %s", value, label))
			y += barPitch
		}
		text(0, y+12, ` font-weight="600"`, result.Name)
		bar(theirs, cgyroColour, fmt.Sprintf("CGYRO, published, %g A100s", result.Value(cgyroGPUsKey)))
		bar(ours, larmorColour, "Larmor, "+result.Runs[0].Device)
		if scaled > 0 {
			bar(scaled, scaledColour, fmt.Sprintf("the same × %.2g, for an A100's bandwidth", scaled/ours))
		}
		y += gap
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" role="img" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" `+
		`font-family="system-ui, sans-serif" font-size="13" fill="%s">`+"\n<title>%s</title>\n%s</svg>\n", width, y-gap, ink, title, body.String()), nil
}
