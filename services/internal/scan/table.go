package scan

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	v1 "larmor/services/gen/larmor/v1"
)

// tableVersion is that of table.json. It goes up when a column changes its meaning, but not for a new one.
const tableVersion = 1

// column is one of the table's. A cell is a float64, a string, or nil where there is no value.
type column struct {
	Name string `json:"name"`
	Unit string `json:"unit,omitempty"`
	cell func(*v1.ScanPoint) any
}

// Mode returns one of a linear run's modes, counted from 0 for the fastest growing, or nil if it has fewer.
func Mode(answer *v1.RunSummary, rank int) *v1.ModeAnswer {
	if rank >= len(answer.GetEigenvalues()) {
		return nil
	}
	modes := slices.Clone(answer.GetEigenvalues())
	slices.SortStableFunc(modes, func(a, b *v1.ModeAnswer) int { return cmp.Compare(b.GetGrowthRate(), a.GetGrowthRate()) })
	return modes[rank]
}

// MostModesFound is the most that a search with EIGEN_MODES has found at one point.
func MostModesFound(scan *v1.Scan) (most int) {
	for _, point := range scan.GetPoints() {
		if answer := point.GetAnswer(); answer.GetModeSearch() != nil {
			most = max(most, len(answer.GetEigenvalues()))
		}
	}
	return most
}

// EndTime is nil for a search for modes, which takes no steps in time.
func EndTime(answer *v1.RunSummary) *float64 {
	if answer.GetModeSearch() != nil {
		return nil
	}
	return &answer.SimulatedTime
}

// LeadingMode returns the fastest growing mode, if there is one.
func LeadingMode(answer *v1.RunSummary) *v1.ModeAnswer { return Mode(answer, 0) }

func finite(value *float64) any {
	if value == nil || math.IsNaN(*value) || math.IsInf(*value, 0) {
		return nil
	}
	return *value
}

// number is a column of a field of the part of an answer that find returns, if there is that part.
func number[Part any](name, unit string, find func(*v1.RunSummary) *Part, field func(*Part) *float64) column {
	return column{name, unit, func(point *v1.ScanPoint) any {
		if part := find(point.GetAnswer()); part != nil {
			return finite(field(part))
		}
		return nil
	}}
}

func wholeAnswer(answer *v1.RunSummary) *v1.RunSummary { return answer }

// rankEnding tells the columns of a further mode from those of the fastest.
func rankEnding(rank int) string {
	if rank == 0 {
		return ""
	}
	return fmt.Sprint("_", rank+1)
}

func hasModeColumns(scan *v1.Scan) bool {
	return !scan.GetNonlinear() || slices.ContainsFunc(scan.GetPoints(), func(point *v1.ScanPoint) bool { return LeadingMode(point.GetAnswer()) != nil })
}

func columnsOf(scan *v1.Scan) []column {
	var columns []column
	for i, axis := range scan.GetAxes() {
		columns = append(columns, column{Name: axis.GetKey(), cell: func(point *v1.ScanPoint) any { return point.GetValues()[i] }})
	}
	columns = append(columns, column{Name: "status", cell: func(point *v1.ScanPoint) any { return Status(point) }})
	if hasModeColumns(scan) {
		columns = append(columns,
			number("growth_rate", "cs/a", LeadingMode, func(mode *v1.ModeAnswer) *float64 { return &mode.GrowthRate }),
			number("frequency", "cs/a", LeadingMode, func(mode *v1.ModeAnswer) *float64 { return &mode.Frequency }),
			number("drift", "", LeadingMode, func(mode *v1.ModeAnswer) *float64 { return mode.Drift }),
			number("mode_ky", "1/rho_s", LeadingMode, func(mode *v1.ModeAnswer) *float64 { return &mode.Ky }),
		)
	}
	if slices.ContainsFunc(scan.GetPoints(), func(point *v1.ScanPoint) bool { return point.GetAnswer().GetModeSearch() != nil }) {
		columns = append(columns, searchColumns(scan)...)
		columns = append(columns, sensitivityColumns(scan)...)
	}
	if scan.GetNonlinear() {
		columns = append(columns, fluxColumns(scan, false)...)
		columns = append(columns, number("start_time", "a/cs", (*v1.RunSummary).GetFluxes, func(fluxes *v1.FluxAnswer) *float64 { return &fluxes.StartTime }))
	}
	columns = append(columns, number("end_time", "a/cs", wholeAnswer, EndTime))
	if scan.GetVersion() >= longLabelsVersion {
		columns = append(columns, column{Name: "folder", cell: func(point *v1.ScanPoint) any { return FolderOf(point) }})
	}
	columns = append(columns, column{Name: "message", cell: func(point *v1.ScanPoint) any { return Remarks(point) }})
	// These are many, and so come after all that a reader wants at a glance.
	return slices.Concat(columns, characterColumns(scan), physicalColumns(scan))
}

func searchColumns(scan *v1.Scan) []column {
	residual := func(mode *v1.ModeAnswer) *float64 { return mode.Residual }
	columns := []column{number("residual", "", LeadingMode, residual)}
	for rank := range MostModesFound(scan) - 1 {
		ending, find := rankEnding(rank+1), func(answer *v1.RunSummary) *v1.ModeAnswer { return Mode(answer, rank+1) }
		columns = append(columns,
			number("growth_rate"+ending, "cs/a", find, func(mode *v1.ModeAnswer) *float64 { return &mode.GrowthRate }),
			number("frequency"+ending, "cs/a", find, func(mode *v1.ModeAnswer) *float64 { return &mode.Frequency }),
			number("residual"+ending, "", find, residual))
	}
	return append(columns, number("growth_floor", "cs/a", (*v1.RunSummary).GetModeSearch, func(search *v1.ModeSearch) *float64 { return &search.GrowthFloor }))
}

func fluxColumns(scan *v1.Scan, physical bool) []column {
	var columns []column
	add := func(name, unit string, find func(*v1.RunSummary) *v1.MeanFlux) {
		if inGyroBohm := find; physical {
			name, unit = name+PhysicalForms[unit].Ending, PhysicalForms[unit].Unit
			find = func(answer *v1.RunSummary) *v1.MeanFlux { return inGyroBohm(answer).GetPhysical() }
		}
		columns = append(columns,
			number(name, unit, find, func(flux *v1.MeanFlux) *float64 { return &flux.Mean }),
			number(name+"_error", unit, find, func(flux *v1.MeanFlux) *float64 { return flux.StandardError }))
	}
	add("energy_flux", "Q_GB", func(answer *v1.RunSummary) *v1.MeanFlux { return answer.GetFluxes().GetTotalEnergy() })
	species, hasExchange := 0, false
	for _, point := range scan.GetPoints() {
		means := point.GetAnswer().GetFluxes().GetSpecies()
		species, hasExchange = max(species, len(means)), hasExchange || (len(means) > 0 && means[0].GetExchange() != nil)
	}
	for index := range species {
		addOfSpecies := func(name, unit string, kind func(*v1.SpeciesMeans) *v1.MeanFlux) {
			add(fmt.Sprint(name, "_", index+1), unit, func(answer *v1.RunSummary) *v1.MeanFlux {
				if means := answer.GetFluxes().GetSpecies(); index < len(means) {
					return kind(means[index])
				}
				return nil
			})
		}
		addOfSpecies("energy_flux", "Q_GB", (*v1.SpeciesMeans).GetEnergy)
		addOfSpecies("particle_flux", "Gamma_GB", (*v1.SpeciesMeans).GetParticle)
		addOfSpecies("momentum_flux", "Pi_GB", (*v1.SpeciesMeans).GetMomentum)
		if hasExchange {
			addOfSpecies("exchange", "S_GB", (*v1.SpeciesMeans).GetExchange)
		}
	}
	return columns
}

// Message returns a point's message, and says so if its answer is an earlier one.
func Message(point *v1.ScanPoint) string {
	var remarks []string
	if message := point.GetMessage(); message != "" {
		remarks = append(remarks, message)
	}
	if answer := point.GetAnswer(); answer != nil && !HasAnswer(point) {
		remarks = append(remarks, fmt.Sprintf("this is its last answer, from t = %.6g", answer.GetSimulatedTime()))
	}
	return strings.Join(remarks, "; ")
}

// Remarks returns a point's Message and the warnings about its answer, on one line.
func Remarks(point *v1.ScanPoint) string {
	var remarks []string
	if message := Message(point); message != "" {
		remarks = append(remarks, message)
	}
	for _, warning := range point.GetAnswer().GetWarnings() {
		remarks = append(remarks, warning.GetMessage())
	}
	return strings.Join(strings.Fields(strings.Join(remarks, "; ")), " ")
}

// Table returns the scan's answers, with a row for each point.
func Table(scan *v1.Scan) (*v1.ScanTable, error) {
	columns := columnsOf(scan)
	records, rows := [][]string{nil}, make([]map[string]any, len(scan.GetPoints()))
	for _, column := range columns {
		records[0] = append(records[0], column.Name)
	}
	for i, point := range scan.GetPoints() {
		record := make([]string, len(columns))
		rows[i] = map[string]any{}
		for j, column := range columns {
			cell := column.cell(point)
			record[j], rows[i][column.Name] = spreadsheetText(cell), jsonValue(cell)
		}
		records = append(records, record)
	}
	var text bytes.Buffer
	if err := csv.NewWriter(&text).WriteAll(records); err != nil {
		return nil, err
	}
	document, err := json.MarshalIndent(struct {
		Version int              `json:"version"`
		Columns []column         `json:"columns"`
		Rows    []map[string]any `json:"rows"`
	}{tableVersion, columns, rows}, "", "  ")
	return &v1.ScanTable{Csv: text.String(), Json: string(document) + "\n"}, err
}

// jsonValue gives a large number its exponent. Python would read 2.8e20 in plain digits as an integer too big for an array.
func jsonValue(cell any) any {
	if value, isNumber := cell.(float64); isNumber {
		return json.Number(FormatValue(value))
	}
	return cell
}

func spreadsheetText(cell any) string {
	switch value := cell.(type) {
	case float64:
		return FormatValue(value)
	case string:
		// A spreadsheet would take it for a formula.
		if strings.IndexAny(value, "=+-@") == 0 {
			return "'" + value
		}
		return value
	default:
		return ""
	}
}
