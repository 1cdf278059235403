package scan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"larmor/services/internal/scan"
)

func TestATableAsSpreadsheetsSaveIt(t *testing.T) {
	for _, text := range []string{
		"KY,S\n0.3,-1\n0.1,2.5\n",
		"ky , S\r\n .30, −1\r\n\r\n1d-1 ,+2.5",
		"KY,S\r0.3,-1\r0.1,2.5\r",
		"\"KY\", \"S\"\n\"0.3\", \"-1\"\n\"0.1\",\" 2.5\"\n",
		"sep=;\nKY;S;;\n;;;\n0.3;-1;;\n0.1;2.5;;\n;;;\n",
		"\tKY\tS\n\t0.3\t-1\n\t0.1\t2.5\n",
		"Shear,\nMade on 3 May, by hand\n\nKY,S\n0.3,-1\n# 0.2,1\n0.1,2.5\n",
		"S,KY\n-1,0.30000000000000004\n2.5,0.1\n",
	} {
		columns, repeats, err := scan.ReadPoints(text)
		require.NoError(t, err, text)
		made, err := scan.New(columns, nil)
		require.NoError(t, err, text)
		assert.Equal(t, []string{"KY=0.3,S=-1", "KY=0.1,S=2.5"}, labels(made), text)
		assert.Empty(t, repeats)
	}
}

func TestABadTableIsRefusedWithItsLineAndValue(t *testing.T) {
	for text, want := range map[string]string{
		" \n,,\n":                         "it is empty",
		"\nKY,Q\n":                        "no point below the keys on line 2",
		"# KY,Q\n0.1,2\n":                 `line 2: "0.1" is not a key`,
		"KY Q\n0.1 2\n":                   `line 1: "KY Q" is not a key`,
		"KY,ky\n1,2\n":                    "line 1: KY has two columns",
		"KY;Q\n1;2\n0,5;2\n":              `line 3: KY is "0,5", whose comma`,
		"KY,Q\n\"1,000\",2\n":             `line 2: KY is "1,000", whose comma`,
		"KY\n0,5\n":                       `line 2: "0,5" has more cells than line 1 has keys`,
		"KY,Q\n0,5,2\n":                   `line 2: "0,5,2" has more cells`,
		",KY\n0,0.5\n":                    `line 2: "0" is in column 1, which has no key`,
		"KY\tQ\tS\n1\t\t2\n":              "line 2: Q has no value",
		"KY,Q\n\n1\n":                     "line 3: Q has no value",
		"KY,Q\nnan,nan\n1,2\n":            `line 2: KY: "nan" is not a finite number`,
		"KY,Q\n1,2\n1,#N/A\n":             `line 3: Q: "#N/A" is not a finite number`,
		"KY,Q\n1,2\n#N/A,3\n":             `line 3: KY: "#N/A" is not a finite number`,
		"KY,Q\n1,2\n\"1,2\n":              "line 3",
		"KY" + strings.Repeat("\n1", 6e4): "it has 60000 rows, and a scan has at most 50000",
	} {
		_, _, err := scan.ReadPoints(text)
		require.ErrorContains(t, err, want)
	}
}

func TestARepeatedRowIsOnePointAndIsNamed(t *testing.T) {
	columns, repeats, err := scan.ReadPoints("KY,Q\n0.1,2\n0.1,3\n\n.10,2.0\n")
	require.NoError(t, err)
	assert.Equal(t, []string{"line 5 repeats line 2"}, repeats)
	made, err := scan.New(append(columns, axes("S=1,2")...), nil)
	require.NoError(t, err)
	assert.Equal(t, []string{"KY=0.1,Q=2,S=1", "KY=0.1,Q=3,S=1", "KY=0.1,Q=2,S=2", "KY=0.1,Q=3,S=2"}, labels(made))
}

func TestOnlyALongLabelMakesTheSecondVersion(t *testing.T) {
	var wide []string
	for i := range 20 {
		wide = append(wide, fmt.Sprintf("KEY_%d=0.123456789", i))
	}
	for version, texts := range map[uint32][]string{1: wide[:8], 2: wide} {
		path := t.TempDir()
		require.NoError(t, scan.Save(path, newScan(t, texts...)))
		loaded, err := scan.Load(path)
		require.NoError(t, err)
		assert.Equal(t, version, loaded.GetVersion())
	}
	// Points are stored under these names.
	longest := strings.Repeat("K", 255)
	assert.Equal(t, longest, scan.FolderName(longest))
	assert.Equal(t, "point-ced6c49aabc8d53308ed", scan.FolderName(longest+"K"))
}
