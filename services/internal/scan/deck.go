package scan

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/rundir"
	"larmor/services/internal/syntax"
)

// The solver alone judges a deck. What is here only replaces a key's lines and compares decks.

// Set returns the deck with KEY=VALUE settings in place of those keys' lines.
func Set(deck *v1.Deck, settings ...string) *v1.Deck {
	return &v1.Deck{InputCgyro: syntax.Set(deck.GetInputCgyro(), settings...), InputGacode: deck.GetInputGacode()}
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

// settingsOf gives each number in its one spelling.
func settingsOf(deck *v1.Deck) map[string]string {
	settings := syntax.Values(deck.GetInputCgyro())
	for key, value := range settings {
		if number, err := syntax.Number(value); err == nil {
			settings[key] = FormatValue(number)
		}
	}
	return settings
}

// EndOf returns the deck's end time, or 0 if it leaves that to the solver.
func EndOf(deck *v1.Deck) float64 {
	end, _ := syntax.Number(syntax.Values(deck.GetInputCgyro())[endKey])
	return end
}

// Changes lists how two decks differ, apart from their comments, layout, end times and sensitivities.
func Changes(old, fresh *v1.Deck) []string {
	if proto.Equal(old, fresh) {
		return nil
	}
	before, after := settingsOf(old), settingsOf(fresh)
	all := maps.Clone(before)
	maps.Copy(all, after)
	var changes []string
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if key != endKey && key != SensitivitiesKey && before[key] != after[key] {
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
