package results

import (
	"fmt"
	"math"
	"slices"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/rundir"
)

// plasma is what the results need of out.cgyro.equilibrium.
type plasma struct {
	// rho is |ρs/a|.
	rho     float64
	sheared bool
	species []*v1.Species
	// realBytes is the size of a real in the binary files.
	realBytes int
	// equilibrium has the numbers before the species', and speciesNumbers those as [species][number].
	// What the file's layout lacks is NaN.
	equilibrium, speciesNumbers []float64
}

// Places in out.cgyro.equilibrium, as CGYRO has written it since November 2022.
const (
	rhoIndex          = 35
	kyIndex           = 36
	exbShearIndex     = 40
	firstSpeciesIndex = 54
	numbersPerSpecies = 7
)

// earlierLayouts lack these places, each given from its first to before its end: the harmonics of the
// shape until October 2019, those above the third until November 2022, and B_gs2 for a day longer.
var earlierLayouts = [][][2]int{
	{{13, 35}, {45, 46}},
	{{15, 21}, {29, 35}, {45, 46}},
	{{45, 46}},
}

// inLatestLayout puts NaN where the file's layout has no number. Nothing names the layout, so the
// length has to tell. A later file that was cut short may have the length of an earlier one, but has
// other numbers where that has KY and the first charge.
func inLatestLayout(values []float64, g *grid) []float64 {
	lowestKy := g.ky[min(1, len(g.ky)-1)]
	for _, gaps := range earlierLayouts {
		widened := slices.Clone(values)
		for _, gap := range gaps {
			widened = slices.Insert(widened, min(gap[0], len(widened)), slices.Repeat([]float64{math.NaN()}, gap[1]-gap[0])...)
		}
		if len(widened) == firstSpeciesIndex+numbersPerSpecies*g.nSpecies &&
			math.Abs(math.Abs(widened[kyIndex])-lowestKy) < 1e-3*lowestKy && widened[firstSpeciesIndex] != 0 {
			return widened
		}
	}
	return values
}

func readPlasma(dir rundir.Dir, g *grid) (plasma, error) {
	const name = "out.cgyro.equilibrium"
	values, err := readColumns(dir, name, 1)
	if err != nil {
		return plasma{}, err
	}
	values = inLatestLayout(values, g)
	speciesEnd := firstSpeciesIndex + numbersPerSpecies*g.nSpecies
	if len(values) < speciesEnd {
		return plasma{}, fmt.Errorf("%w: %s has %d numbers, and %d species need %d",
			ErrMalformed, name, len(values), g.nSpecies, speciesEnd)
	}
	p := plasma{rho: math.Abs(values[rhoIndex]), sheared: math.Abs(values[exbShearIndex]) > 0, realBytes: 4}
	p.equilibrium, p.speciesNumbers = values[:firstSpeciesIndex], values[firstSpeciesIndex:speciesEnd]
	if g.hasDoublePrecision {
		p.realBytes = 8
	}
	uses := map[string]int{}
	for i := firstSpeciesIndex; i < speciesEnd; i += numbersPerSpecies {
		label := speciesLabel(values[i], values[i+1])
		uses[label]++
		p.species = append(p.species, &v1.Species{Label: label, Charge: values[i], Mass: values[i+1]})
	}
	for i, species := range p.species {
		if uses[species.GetLabel()] > 1 {
			species.Label = fmt.Sprintf("%s %d", species.GetLabel(), i+1)
		}
	}
	return p, nil
}

// The ions of fusion plasmas. The heavy ones need not be fully stripped.
var ions = []struct {
	label                   string
	massNumber              float64
	leastCharge, mostCharge float64
}{
	{"H", 1, 1, 1}, {"D", 2, 1, 1}, {"T", 3, 1, 1}, {"He3", 3, 2, 2}, {"He", 4, 2, 2}, {"Li", 7, 3, 3},
	{"Be", 9, 4, 4}, {"B", 11, 5, 5}, {"C", 12, 6, 6}, {"N", 14, 7, 7}, {"O", 16, 8, 8}, {"Ne", 20, 8, 10},
	{"Ar", 40, 8, 18}, {"W", 184, 8, 74},
}

func speciesLabel(charge, mass float64) string {
	if charge < 0 {
		return "e"
	}
	const deuteronMassNumber, tolerance = 2, 0.03
	for _, ion := range ions {
		if charge >= ion.leastCharge && charge <= ion.mostCharge &&
			math.Abs(deuteronMassNumber*mass/ion.massNumber-1) < tolerance {
			return ion.label
		}
	}
	return "ion"
}
