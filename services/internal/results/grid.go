package results

import (
	"fmt"
	"math"
	"slices"

	"larmor/services/internal/rundir"
)

// grid is out.cgyro.grids.
type grid struct {
	nToroidal, nSpecies, nField, nRadial, nTheta, thetaPlot int
	// length is the radial box's, in ρs.
	length float64
	// firstRadial is the lowest radial mode number. The rest follow it one by one.
	firstRadial   int
	theta         []float64
	extendedAngle []float64
	energy, xi    []float64
	// nGlobal is N_GLOBAL, the highest radial harmonic of the fluxes.
	nGlobal float64
	// ky is |ky·ρs| for each toroidal mode.
	ky []float64
	// hasDoublePrecision is HIPREC_FLAG, which reached the binary files and this one in December 2024.
	hasDoublePrecision bool
}

// isZonalTest says whether the run follows ky = 0 alone, whose radial modes do not join into a field line.
func (g *grid) isZonalTest() bool { return g.firstRadial > 0 }

// readGrid trusts no size in the file: each has a limit, and no list is longer than the file.
func readGrid(dir rundir.Dir) (grid, error) {
	const name = "out.cgyro.grids"
	values, err := readColumns(dir, name, 1)
	if err != nil {
		return grid{}, err
	}
	var g grid
	var nEnergy, nXi, boxSize int
	sizes := []struct {
		key   string
		line  int
		most  float64
		value *int
	}{
		{"N_TOROIDAL", 1, 4096, &g.nToroidal},
		{"N_SPECIES", 2, 32, &g.nSpecies},
		{"N_FIELD", 3, 3, &g.nField},
		{"N_RADIAL", 4, 65536, &g.nRadial},
		{"N_THETA", 5, 65536, &g.nTheta},
		{"N_ENERGY", 6, 65536, &nEnergy},
		{"N_XI", 7, 65536, &nXi},
		{"BOX_SIZE", 8, 1 << 30, &boxSize},
		{"THETA_PLOT", 11, 65536, &g.thetaPlot},
	}
	const headLines = 11
	if len(values) < headLines {
		return grid{}, fmt.Errorf("%w: %s has only %d numbers", ErrMalformed, name, len(values))
	}
	for _, size := range sizes {
		value := values[size.line-1]
		if value != math.Trunc(value) || value < 1 || value > size.most {
			return grid{}, fmt.Errorf("%w: %s gives %s as %g, not a whole number from 1 to %.0f",
				ErrMalformed, name, size.key, value, size.most)
		}
		*size.value = int(value)
	}
	nExtended := g.nTheta * (g.nRadial / boxSize)
	needed := headLines + g.nRadial + g.nTheta + nEnergy + nXi + nExtended + g.nToroidal
	if len(values) < needed {
		return grid{}, fmt.Errorf("%w: %s has %d numbers, and its sizes need %d", ErrMalformed, name, len(values), needed)
	}

	rest := values[headLines:]
	take := func(count int) []float64 {
		list := rest[:count]
		rest = rest[count:]
		return list
	}
	g.length, g.nGlobal = math.Abs(values[8]), values[9]
	first := take(g.nRadial)[0]
	g.theta = take(g.nTheta)
	g.energy, g.xi = take(nEnergy), take(nXi)
	g.extendedAngle = take(nExtended)
	g.ky = take(g.nToroidal)
	for n, ky := range g.ky {
		g.ky[n] = math.Abs(ky)
	}
	filters := g.nToroidal + g.nRadial/2*2
	g.hasDoublePrecision = filters < len(rest) && rest[filters] == 1
	if g.thetaPlot > g.nTheta || math.Abs(first) > float64(g.nRadial) || slices.ContainsFunc(values[:needed], math.IsNaN) {
		return grid{}, fmt.Errorf("%w: %s does not describe a grid", ErrMalformed, name)
	}
	g.firstRadial = int(first)
	return g, nil
}
