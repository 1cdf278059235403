package syntax_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/rundir"
	"larmor/services/internal/solver"
	"larmor/services/internal/syntax"
	"larmor/services/internal/testkit"
)

// A mass must be above 0, so the solver's errors tell what it has read for any other value.
var (
	massKey      = regexp.MustCompile(`^MASS_[1-9]$`)
	refusedValue = regexp.MustCompile(`=(\S+) must be above 0`)
)

const noNumber = "no number"

func readBySolver(t *testing.T, text string, settings ...string) map[string]any {
	t.Helper()
	dir := rundir.Dir(t.TempDir())
	require.NoError(t, dir.WriteDeck(&v1.Deck{InputCgyro: text}))
	validation, err := testkit.Solver(t).Check(t.Context(), dir, solver.Target{Backend: v1.Backend_BACKEND_CPU, Overrides: append(settings, "N_SPECIES=9")})
	require.NoError(t, err)
	read := map[string]any{}
	for _, finding := range validation.GetFindings() {
		if value := refusedValue.FindStringSubmatch(finding.GetMessage()); value != nil {
			read[finding.GetKey()], err = strconv.ParseFloat(value[1], 64)
			require.NoError(t, err)
		} else if strings.Contains(finding.GetMessage(), "one finite number") {
			read[finding.GetKey()] = noNumber
		} else if strings.HasPrefix(finding.GetMessage(), "unknown key") {
			read[finding.GetKey()] = "unknown"
		}
	}
	return read
}

func readHere(text string) map[string]any {
	read := map[string]any{}
	for key, value := range syntax.Values(text) {
		switch number, err := syntax.Number(value); {
		case !massKey.MatchString(key):
			read[key] = "unknown"
		case err != nil:
			read[key] = noNumber
		case number <= 0:
			read[key] = number
		}
	}
	return read
}

func oddLine(random *rand.Rand) string {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	odd := func() string {
		if random.IntN(25) > 0 {
			return pick("", "", " ", "\t", "\f\v ")
		}
		return pick("\u00a0", "\u0085", "\u2028", "\uFEFF", ",", "=", "#", "!", "\r", "ſ", "0", "e")
	}
	return odd() + pick("MASS_", "mass_", "Mass_") + fmt.Sprint(1+random.IntN(9)) + odd() + "=" + odd() +
		pick("-", "-", "-", "-", "+", "") + pick("1", "25", "1.", ".5", "0.125", "007", "0", ".", "inf", "0x1", "1_0") +
		pick("", "", "", "", "e2", "D-3", "d+02", "E", "e999", "e-999", "e-310") +
		odd() + pick("", "", ",", ",,") + odd() + pick("", "", "# MASS_1=-9", "! ρ\u2028, x")
}

func TestOddDecksAreReadAndEditedAsTheSolverReadsThem(t *testing.T) {
	random, numbers := rand.New(rand.NewPCG(2016, 0)), 0
	for range 40 {
		var text string
		for range 12 {
			text += oddLine(random) + []string{"\n", "\r\n", "\r", "\n\n"}[random.IntN(4)]
		}
		text = text[:len(text)-random.IntN(2)]
		read := readBySolver(t, text)
		require.Equal(t, read, readHere(text), "%q", text)
		for _, value := range read {
			if _, isNumber := value.(float64); isNumber {
				numbers++
			}
		}
		if setting := oddLine(random); massKey.MatchString(syntax.KeyOf(setting)) {
			require.Equal(t, readBySolver(t, text, setting), readHere(syntax.Set(text, setting)), "%q with %q", text, setting)
		}
	}
	assert.Greater(t, numbers, 50)
}

func TestLinesThatAreEasilyMisread(t *testing.T) {
	for line, want := range map[string]map[string]any{
		"MASS_1=-2 # why":  {"MASS_1": -2.0},
		"\uFEFFMASS_1=-2":  {"MASS_1": -2.0},
		"MASS_1=-2, ,":     {"MASS_1": -2.0},
		"MASS_1=1e-999":    {"MASS_1": 0.0},
		"MASS_1=-2\u00a0":  {"MASS_1": noNumber},
		"MASS_1\u00a0= -2": {"MASS_1\u00a0": "unknown"},
		"maſs_1=-2":        {"MAſS_1": "unknown"},
		"MASS_1":           {},
	} {
		assert.Equal(t, want, readHere("\n"+line), "%q", line)
		assert.Equal(t, want, readBySolver(t, "\n"+line), "%q", line)
		assert.Equal(t, want, readBySolver(t, "", line), "--set %q", line)
	}
}

func TestSettingAKeyHidesNoFaultyLine(t *testing.T) {
	assert.Equal(t, "KY\nKY\u00a0=1\nKY=2\n", syntax.Set("KY\nKY\u00a0=1\n", "KY=2"))
}

func TestASettingIsOneLineWithAKey(t *testing.T) {
	assert.Equal(t, "KY", syntax.KeyOf(" ky = 1 # why"))
	for _, text := range []string{"", "KY", "=1", "# KY=1", "\nKY=1", "KY=1\nQ=2"} {
		assert.Empty(t, syntax.KeyOf(text), "%q", text)
	}
}
