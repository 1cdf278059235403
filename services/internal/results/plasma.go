package results

import (
	"fmt"
	"math"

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
	equilibrium, speciesNumbers []float64
}

// Places in out.cgyro.equilibrium.
const (
	rhoIndex          = 35
	exbShearIndex     = 40
	firstSpeciesIndex = 54
	numbersPerSpecies = 7
)

func readPlasma(dir rundir.Dir, nSpecies int) (plasma, error) {
	const name = "out.cgyro.equilibrium"
	values, err := readColumns(dir, name, 1)
	if err != nil {
		return plasma{}, err
	}
	speciesEnd := firstSpeciesIndex + numbersPerSpecies*nSpecies
	if len(values) < speciesEnd {
		return plasma{}, fmt.Errorf("%w: %s has %d numbers, and %d species need %d",
			ErrMalformed, name, len(values), nSpecies, speciesEnd)
	}
	p := plasma{rho: math.Abs(values[rhoIndex]), sheared: math.Abs(values[exbShearIndex]) > 0, realBytes: 4}
	p.equilibrium, p.speciesNumbers = values[:firstSpeciesIndex], values[firstSpeciesIndex:speciesEnd]
	// Older versions of CGYRO end the file before HIPREC_FLAG.
	if flag := speciesEnd + 2*nSpecies + 2; flag < len(values) && values[flag] == 1 {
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
