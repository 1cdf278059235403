// Package syntax reads and edits the text of input.cgyro with the solver's own patterns, which
// core/problem/input/syntax.hpp explains. It needs no solver, and does not judge a deck.
package syntax

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"larmor/services/gen"
)

var stated = func() (syntax struct {
	Line   []string
	Groups struct{ Key, Value, Ending int }
	Number string
},
) {
	if err := json.Unmarshal([]byte(gen.DeckSyntax), &syntax); err != nil {
		panic(err)
	}
	return syntax
}()

var (
	linePattern   = regexp.MustCompile("^" + strings.Join(stated.Line, ""))
	numberPattern = regexp.MustCompile(stated.Number)
)

type line struct {
	text  string // without its ending
	key   string // in upper case, or empty if the line is no assignment
	value string
}

func linesOf(text string) (lines []line) {
	for text != "" {
		groups := linePattern.FindStringSubmatch(text)
		text = text[len(groups[0]):]
		key := strings.Map(upperASCII, groups[stated.Groups.Key])
		lines = append(lines, line{strings.TrimSuffix(groups[0], groups[stated.Groups.Ending]), key, groups[stated.Groups.Value]})
	}
	return lines
}

func upperASCII(letter rune) rune {
	if letter > unicode.MaxASCII {
		return letter
	}
	return unicode.ToUpper(letter)
}

// Values returns each key's value as it was typed. The last of a repeated key wins.
func Values(text string) map[string]string {
	values := map[string]string{}
	for _, line := range linesOf(text) {
		if line.key != "" {
			values[line.key] = line.value
		}
	}
	return values
}

// KeyOf returns the key of one line of KEY=VALUE, as --set takes it, and nothing for any other text.
func KeyOf(setting string) string {
	if lines := linesOf(setting); len(lines) == 1 {
		return lines[0].key
	}
	return ""
}

// Set returns the text with KEY=VALUE settings in place of those keys' lines.
// Other lines keep their numbers, so the solver's remarks still point to the right place in the original.
func Set(text string, settings ...string) string {
	lines := linesOf(text)
	for len(lines) > 0 && lines[len(lines)-1].text == "" {
		lines = lines[:len(lines)-1]
	}
	for _, setting := range settings {
		fresh, isPlaced := line{text: strings.TrimRight(setting, "\r\n"), key: KeyOf(setting)}, false
		for i := range lines {
			if fresh.key != "" && lines[i].key == fresh.key {
				if lines[i] = (line{}); !isPlaced {
					lines[i], isPlaced = fresh, true
				}
			}
		}
		if !isPlaced {
			lines = append(lines, fresh)
		}
	}
	var edited strings.Builder
	for _, line := range lines {
		edited.WriteString(line.text + "\n")
	}
	return edited.String()
}

// Number reads a value such as +1.5, 16. or 1.0d-3.
func Number(value string) (float64, error) {
	if groups := numberPattern.FindStringSubmatch(value); groups != nil {
		if number, err := strconv.ParseFloat(groups[1]+"e"+cmp.Or(groups[4], "0"), 64); err == nil {
			return number, nil
		}
	}
	return 0, fmt.Errorf("%.40q is not a finite number, such as 0.5 or 1e-3", value)
}
