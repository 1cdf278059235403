package scan

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/rundir"
)

// The solver alone judges a deck. What is read here only finds a key's lines and compares decks.

func linesOf(text string) []string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\uFEFF"))
	return strings.Split(strings.TrimRight(text, "\n"), "\n")
}

// assignment splits a line. A number comes in its one spelling, and a blank line has no key.
func assignment(line string) (key, value string) {
	if comment := strings.IndexAny(line, "#!"); comment >= 0 {
		line = line[:comment]
	}
	key, value, _ = strings.Cut(line, "=")
	value = strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(value), ","))
	if number, err := parseNumber(value); err == nil {
		value = FormatValue(number)
	}
	return strings.ToUpper(strings.TrimSpace(key)), value
}

// Set returns the deck with KEY=VALUE settings in place of those keys' lines. Other lines keep their
// numbers, so the solver's remarks still point to the right place in the original.
func Set(deck *v1.Deck, settings ...string) *v1.Deck {
	lines := linesOf(deck.GetInputCgyro())
	for _, setting := range settings {
		key, _ := assignment(setting)
		isPlaced := false
		for i, line := range lines {
			if found, _ := assignment(line); found == key {
				lines[i] = ""
				if !isPlaced {
					lines[i], isPlaced = setting, true
				}
			}
		}
		if !isPlaced {
			lines = append(lines, setting)
		}
	}
	return &v1.Deck{InputCgyro: strings.Join(lines, "\n") + "\n", InputGacode: deck.GetInputGacode()}
}

// EndingAt returns the deck with another end time, or as it is if until is nil.
func EndingAt(deck *v1.Deck, until *float64) *v1.Deck {
	if until == nil {
		return deck
	}
	return Set(deck, endKey+"="+FormatValue(*until))
}

// DeckOf returns the deck of the point that has this label.
func DeckOf(deck *v1.Deck, label string) *v1.Deck { return Set(deck, strings.Split(label, ",")...) }

func settingsOf(deck *v1.Deck) map[string]string {
	settings := map[string]string{}
	for _, line := range linesOf(deck.GetInputCgyro()) {
		if key, value := assignment(line); key != "" {
			settings[key] = value
		}
	}
	return settings
}

// EndOf returns the deck's end time, or 0 if it leaves that to the solver.
func EndOf(deck *v1.Deck) float64 {
	end, _ := parseNumber(settingsOf(deck)[endKey])
	return end
}

// Changes lists how two decks differ, apart from their comments, layout and end times.
func Changes(old, fresh *v1.Deck) []string {
	before, after := settingsOf(old), settingsOf(fresh)
	all := maps.Clone(before)
	maps.Copy(all, after)
	var changes []string
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if key != endKey && before[key] != after[key] {
			changes = append(changes, fmt.Sprintf("%.40s was %.40s and is %.40s", key, cmp.Or(before[key], "not set"), cmp.Or(after[key], "not set")))
		}
	}
	if old.GetInputGacode() != fresh.GetInputGacode() {
		changes = append(changes, rundir.ProfilesFile+" differs")
	}
	return changes
}

// Fingerprint is the same for two scans if a point of one is the same run as that point of the other.
// It is stored, so it must not change.
func Fingerprint(deck *v1.Deck, axes []*v1.ScanAxis) []byte {
	settings := settingsOf(deck)
	delete(settings, endKey)
	for _, key := range Keys(axes) {
		settings[key] = "#varied"
	}
	hash := sha256.New()
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		fmt.Fprintf(hash, "%x=%x ", key, settings[key])
	}
	fmt.Fprintf(hash, "%x", deck.GetInputGacode())
	return hash.Sum(nil)
}
