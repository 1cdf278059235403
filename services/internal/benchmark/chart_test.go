package benchmark

import (
	"encoding/json"
	"encoding/xml"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheChartDrawsTheLastResultOfEachRowToScale(t *testing.T) {
	var file strings.Builder
	for _, ours := range []float64{3, 1} {
		result := &Result{Version: FormatVersion, Name: "<case>", Runs: []*Run{{Device: "A & B"}}}
		result.add(cgyroGPUSecondsKey, "", 4, "")
		result.add(gpuSecondsKey, "", ours, "")
		result.add(scaledGPUSecondsKey, "", 2*ours, "")
		require.NoError(t, json.NewEncoder(&file).Encode(result))
	}
	file.WriteString(`{"version": 1, "name": "<case>", "skipped": "too large"} {"version": 1, "name": "reg08"}`)
	results, err := ReadResults(strings.NewReader(file.String()))
	require.NoError(t, err)
	chart, err := Chart(results)
	require.NoError(t, err)

	type bar struct {
		Width float64 `xml:"width,attr"`
	}
	var drawn struct {
		Texts []string `xml:"text"`
		Bars  []bar    `xml:"rect"`
	}
	require.NoError(t, xml.Unmarshal([]byte(chart), &drawn))
	assert.Equal(t, []bar{{340}, {85}, {170}}, drawn.Bars)
	assert.Subset(t, drawn.Texts, []string{"<case>", "1: Larmor, A & B"})

	_, err = Chart(results[1:])
	require.ErrorContains(t, err, "no GPU run")
	_, err = ReadResults(strings.NewReader(`{"version": 2}`))
	require.ErrorContains(t, err, "version 2")
	_, err = ReadResults(strings.NewReader("nl03: simple collisions"))
	assert.ErrorContains(t, err, "not the suite's JSON")
}
