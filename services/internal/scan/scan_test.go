package scan_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/scan"
)

// axes reads "KY=0.1,0.2", with a + before a key that follows the one before it.
func axes(texts ...string) (all []*v1.ScanAxis) {
	for _, text := range texts {
		text, follows := strings.CutPrefix(text, "+")
		key, values, _ := strings.Cut(text, "=")
		all = append(all, &v1.ScanAxis{Key: key, ValuesText: values, FollowsPrevious: follows})
	}
	return all
}

func newScan(t *testing.T, texts ...string) *v1.Scan {
	t.Helper()
	made, err := scan.New(axes(texts...), nil)
	require.NoError(t, err, texts)
	return made
}

func labels(of *v1.Scan) (all []string) {
	for _, point := range of.GetPoints() {
		all = append(all, point.GetLabel())
	}
	return all
}

func TestValuesAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string][]float64{
		"0.1:1.0:10":             {0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1},
		" .1 : 3d-1 : 3. ":       {0.1, 0.2, 0.3},
		"-0.3:0.6:4":             {-0.3, 0, 0.3, 0.6},
		"2:1:3":                  {2, 1.5, 1},
		"0:1:4":                  {0, 0.333333333333, 0.666666666667, 1},
		"1e-3:10:5:LOG":          {0.001, 0.01, 0.1, 1, 10},
		"-1:-4:3:log":            {-1, -2, -4},
		"1, +2 3,4:5:2,":         {1, 2, 3, 4, 5},
		"[0.30000000000000004 ]": {0.3},
		"−1,-0":                  {-1, 0},
	} {
		assert.Equal(t, want, newScan(t, " ky ="+text).GetAxes()[0].GetValues(), text)
	}
	assert.Equal(t, []string{"KY=0", "KY=0.00001", "KY=1e-09", "KY=1000000"}, labels(newScan(t, "KY=-0,1e-5,1e-9,1e6")))
}

func TestWhatIsNoScanIsRefusedWithItsCause(t *testing.T) {
	for want, texts := range map[string][]string{
		"from 1 to 50 keys":               {},
		`"../x" is not a key`:             {"../x=1"},
		"KY: there are no values":         {"KY= "},
		`"" is not a finite number`:       {"KY=1,,2"},
		`"NaN" is not`:                    {"KY=NaN"},
		`"1e999" is not`:                  {"KY=1e999"},
		`"0x10" is not`:                   {"KY=0x10"},
		`"0.1;0.2" is not`:                {"KY=0.1;0.2"},
		`"0.1:1" is not a range`:          {"KY=0.1:1"},
		`"0.1:1:0.1" is not a range`:      {"KY=0.1:1:0.1"},
		`"0.1:0.1:2" is not a range`:      {"KY=0.1:0.1:2"},
		"since it reaches 0":              {"KY=-1:1:4:log"},
		"KY: a scan has at most 50000":    {"KY=0:1:1e18"},
		"Q: with it there are 50100":      {"KY=0:1:100", "Q=1:2:501"},
		"KY: it is varied twice":          {"KY=1", "ky=2"},
		"none for it to follow":           {"+KY=1"},
		"Q: it has 3 values, and must":    {"KY=1,2", "+Q=1,2,3"},
		"S: a scan has at most 50000 poi": {"S=" + strings.Repeat("1,", 100_000)},
	} {
		_, err := scan.New(axes(texts...), nil)
		require.ErrorContains(t, err, want)
		require.ErrorAs(t, err, new(*scan.InvalidError))
	}
	_, err := scan.New([]*v1.ScanAxis{{Key: "KY", Values: []float64{math.NaN()}}}, nil)
	require.ErrorContains(t, err, "not a finite number")
	_, err = scan.New(axes("MAX_TIME=1,2"), new(3.0))
	require.ErrorContains(t, err, "when an end time is given")
}

func TestPointsAreEveryCombinationOnce(t *testing.T) {
	made := newScan(t, "Q=1,2", "+S=5,6", "KY=0.1:0.2:2,0.2")
	assert.Equal(t, []string{"KY=0.1,Q=1,S=5", "KY=0.1,Q=2,S=6", "KY=0.2,Q=1,S=5", "KY=0.2,Q=2,S=6"}, labels(made))
	assert.Equal(t, []float64{2, 6, 0.1}, made.GetPoints()[1].GetValues())
	assert.EqualValues(t, 4, made.GetCounts().GetWaiting())
}

func TestLabelsAreToldFromOtherNames(t *testing.T) {
	for _, label := range labels(newScan(t, "KY=-0,1e-9,-3e20,0.1:1:7:log", "DLNTDR_1=-1:1:4")) {
		assert.True(t, scan.IsLabel(label), label)
	}
	for _, name := range []string{"", "notes", "KY", "KY=", "KY=0.3.old", "KY=0.3 copy", "KY=0.30", "ky=0.3", "old-KY=0.3", "KY=0.3,"} {
		assert.False(t, scan.IsLabel(name), name)
	}
}

func TestAWiderOrFinerRangeHasTheOldOnesPoints(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		first, step, count, exponent := random.IntN(200)-100, 1+random.IntN(50), 2+random.IntN(20), random.IntN(8)-6
		spanning := func(from, to, count int) []string {
			return labels(newScan(t, fmt.Sprintf("KY=%de%d:%de%[2]d:%[4]d", first+from*step, exponent, first+to*step, count)))
		}
		before, after, finer := random.IntN(9), random.IntN(9), 1+random.IntN(7)
		old := spanning(0, count-1, count)
		require.Subset(t, spanning(-before, count-1+after, count+before+after), old)
		require.Subset(t, spanning(0, count-1, (count-1)*finer+1), old)
	}
}

func TestAPointsDeckKeepsItsLinesInPlace(t *testing.T) {
	deck := &v1.Deck{InputCgyro: "\uFEFF ky = 0.3 ! the mode\r\n# KY=9\rKY_X=1\nKY=0.4\n\n", InputGacode: "profiles"}
	point := scan.DeckOf(deck, "KY=0.5,Q=2")
	assert.Equal(t, "KY=0.5\n# KY=9\nKY_X=1\n\nQ=2\n", point.GetInputCgyro())
	assert.Equal(t, "profiles", point.GetInputGacode())
}

func TestOnlyPhysicsMakesAnotherDeck(t *testing.T) {
	deck, ky := &v1.Deck{InputCgyro: "KY=0.3\nQ=1.5\nS=1\nMAX_TIME=10\n"}, axes("KY=1")
	retyped := &v1.Deck{InputCgyro: "# mine\r\ns = 1., ! shear\r\nQ=9\r\nq=+15d-1\r\nKY=0.3\r\nMAX_TIME=99"}
	assert.Empty(t, scan.Changes(deck, retyped))
	assert.Equal(t, scan.Fingerprint(deck, ky), scan.Fingerprint(scan.Set(retyped, "KY=7"), ky))
	// Scans are stored under it.
	assert.Equal(t, "ecd4c0b7d3245969", fmt.Sprintf("%x", scan.Fingerprint(deck, ky)[:8]))

	changed := &v1.Deck{InputCgyro: "KY=0.3\nQ=1.50001\nKAPPA=2\n", InputGacode: "x"}
	assert.Equal(t, []string{"KAPPA was not set and is 2", "Q was 1.5 and is 1.50001", "S was 1 and is not set", "input.gacode differs"}, scan.Changes(deck, changed))
	for _, other := range [][]byte{
		scan.Fingerprint(scan.Set(deck, "Q=2"), ky),
		scan.Fingerprint(deck, axes("Q=1")),
		scan.Fingerprint(&v1.Deck{InputCgyro: deck.GetInputCgyro(), InputGacode: "x"}, ky),
	} {
		assert.NotEqual(t, scan.Fingerprint(deck, ky), other)
	}
}
