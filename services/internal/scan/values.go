package scan

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"larmor/services/internal/syntax"
)

// FormatValue writes a value as it stands in a point's deck and label.
func FormatValue(value float64) string {
	if size := math.Abs(value); size == 0 || (size >= 1e-6 && size < 1e15) {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return strconv.FormatFloat(value, 'g', -1, 64)
}

// rounded makes the same point of a value that a script computed and one that was typed.
func rounded(value float64) float64 {
	if value == 0 {
		return 0 // not -0
	}
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'e', 11, 64), 64) // one that overflows is infinite
	return value
}

var (
	aroundColon = regexp.MustCompile(`\s*:\s*`)
	separator   = regexp.MustCompile(`\s*,\s*|\s+`)
)

// parseValues reads numbers and ranges between commas or blanks, as in "0.1:1.0:10,2,5".
func parseValues(text string) ([]float64, error) {
	text = strings.TrimSpace(strings.ReplaceAll(text, "−", "-"))
	if inner, isBracketed := strings.CutPrefix(text, "["); isBracketed && strings.HasSuffix(inner, "]") {
		text = strings.TrimSpace(strings.TrimSuffix(inner, "]"))
	}
	var values []float64
	for _, item := range separator.Split(aroundColon.ReplaceAllString(strings.TrimSuffix(text, ","), ":"), MaxPoints+2) {
		more, err := parseItem(item)
		if err != nil {
			return nil, err
		}
		if values = append(values, more...); len(values) > MaxPoints {
			return nil, errTooMany
		}
	}
	return values, nil
}

var errTooMany = fmt.Errorf("a scan has at most %d points", MaxPoints)

func parseItem(item string) ([]float64, error) {
	parts := strings.Split(item, ":")
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i]) // a pasted list may have no-break spaces
	}
	first, err := syntax.Number(parts[0])
	if len(parts) == 1 {
		return []float64{first}, err
	}
	isLogarithmic := len(parts) == 4 && strings.EqualFold(parts[3], "log")
	if len(parts) != 3 && !isLogarithmic {
		return nil, fmt.Errorf("%.60q is not a range, which is FIRST:LAST:COUNT or FIRST:LAST:COUNT:log", item)
	}
	last, lastErr := syntax.Number(parts[1])
	count, countErr := syntax.Number(parts[2])
	switch err = errors.Join(err, lastErr); {
	case err != nil:
		return nil, err
	case countErr != nil || count != math.Trunc(count) || count < 2 || first == last:
		return nil, fmt.Errorf("%.60q is not a range, which is FIRST:LAST:COUNT with two different ends and a count of 2 or more, not a step", item)
	case count > MaxPoints:
		return nil, errTooMany
	case isLogarithmic && (first == 0 || last == 0 || (first < 0) != (last < 0)):
		return nil, fmt.Errorf("%.60q cannot have equal ratios, since it reaches 0", item)
	}
	values := make([]float64, int(count))
	for i := range values {
		if share := float64(i) / (count - 1); isLogarithmic {
			values[i] = math.Copysign(math.Pow(math.Abs(first), 1-share)*math.Pow(math.Abs(last), share), first)
		} else {
			values[i] = between(first, last, big.NewRat(int64(i), int64(count)-1))
		}
	}
	return values, nil
}

// between works in exact decimals, so that ranges which overlap meet in the same values, 0 among them.
func between(first, last float64, share *big.Rat) float64 {
	from, _ := new(big.Rat).SetString(FormatValue(first))
	value, _ := new(big.Rat).SetString(FormatValue(last))
	nearest, _ := value.Sub(value, from).Mul(value, share).Add(value, from).Float64()
	return nearest
}
