package export

import (
	"fmt"
	"math"

	"larmor/services/internal/export/netcdf"
	"larmor/services/internal/results"
)

// normalisedNumbers are the first lines of out.cgyro.equilibrium, under the names of their keys.
func normalisedNumbers() []quantity {
	numbers := []quantity{
		{"rmin", "a", "minor radius of the surface"},
		{"rmaj", "a", "major radius of the surface"},
		{"q", "1", "safety factor, with its sign"},
		{"s", "1", "magnetic shear"},
		{"shift", "1", "Shafranov shift"},
		{"kappa", "1", "elongation"},
		{"s_kappa", "1", "shear of the elongation"},
		{"delta", "1", "triangularity"},
		{"s_delta", "1", "shear of the triangularity"},
		{"zeta", "1", "squareness"},
		{"s_zeta", "1", "shear of the squareness"},
		{"zmag", "a", "height of the surface's centre"},
		{"dzmag", "1", "slope of that height"},
	}
	addHarmonics := func(function string, first int) {
		const last = 6
		for m := first; m <= last; m++ {
			term := fmt.Sprint(function, m)
			numbers = append(numbers,
				quantity{"shape_" + term, "1", "coefficient " + term + " of the shape"},
				quantity{"shape_s_" + term, "1", "shear of shape_" + term})
		}
	}
	addHarmonics("sin", 3)
	addHarmonics("cos", 0)
	return append(numbers, []quantity{
		{"rho", "1", "numerical scale ky*rmin/q of the fields, with the sign of B_unit; not the plasma's rho_s/a"},
		{}, // KY, which the coordinate gives
		{"betae_unit", "1", "electron beta"},
		{"beta_star", "1/a", "gradient of beta"},
		{"lambda_star", "rho_s", "Debye length"},
		{"gamma_e", "c_s/a", "ExB shearing rate"},
		{"gamma_p", "c_s/a", "rotation shear"},
		{"mach", "c_s", "toroidal speed"},
	}...)
}

// physicalUnits follow them. They are zero unless the profiles came from input.gacode.
var physicalUnits = []quantity{
	{"unit_a", "m", "the unit a"},
	{"unit_b", "T", "the unit B_unit"},
	{}, // a ratio of fields
	{"unit_n_e", "1e19/m^3", "the unit n_e"},
	{"unit_t_e", "keV", "the unit T_e"},
	{"unit_c_s", "m/s", "the unit c_s"},
	{"unit_m_d", "1e-27 kg", "the unit m_D"},
	{"unit_rho", "1", "the plasma's own rho_s/a"},
	{"unit_gamma_gb", "1e19/(m^2*s)", "the unit Gamma_GB"},
	{"unit_q_gb", "MW/m^2", "the unit Q_GB"},
	{"unit_pi_gb", "N/m", "the unit Pi_GB"},
}

var speciesNumbers = []quantity{
	{"z", "e", "charge"},
	{"mass", "m_D", "mass"},
	{"dens", "n_e", "density"},
	{"temp", "T_e", "temperature"},
	{"dlnndr", "1/a", "density gradient a/L_n"},
	{"dlntdr", "1/a", "temperature gradient a/L_T"},
	{"nu", "c_s/a", "collision frequency"},
}

// geometryRows are some of bin.cgyro.geo, by their places.
var geometryRows = []struct {
	row int
	quantity
}{
	{1, quantity{"g_theta", "1", "metric factor G_theta"}},
	{2, quantity{"b", "B_unit", "equilibrium magnetic field"}},
	{12, quantity{"integrated_shear", "1", "integrated magnetic shear"}},
}

// hasHarmonicShape says whether the layout is that of October 2019 or a later one.
func (c *contents) hasHarmonicShape() bool {
	const firstHarmonic = 13
	return !math.IsNaN(c.Equilibrium[firstHarmonic])
}

func (c *contents) gatherPlasma(a axes) {
	numbers := normalisedNumbers()
	if c.Equilibrium[len(numbers)] > 0 {
		numbers = append(numbers, physicalUnits...)
	}
	for i, q := range numbers {
		if q.name != "" && !math.IsNaN(c.Equilibrium[i]) {
			c.list(q, c.Equilibrium[i:i+1])
		}
	}
	for i, q := range speciesNumbers {
		c.variables = append(c.variables, variable{
			quantity: q, dimensions: []dimension{a.species}, kind: netcdf.Double,
			values: interleaved{results.List(c.SpeciesNumbers), i, len(speciesNumbers), 1},
		})
	}

	geometry := c.binary("bin.cgyro.geo", c.RealBytes)
	if geometry.reals == nil {
		return
	}
	rows := geometry.reals.Len() / a.theta.length
	// Before that shape came, the row of G_theta held a weight.
	hasMetric := c.hasHarmonicShape()
	for _, g := range geometryRows {
		if g.row < rows && (hasMetric || g.name != "g_theta") {
			c.variables = append(c.variables, variable{
				quantity: g.quantity, dimensions: []dimension{a.theta}, kind: geometry.kind,
				values: interleaved{geometry.reals, g.row, rows, a.theta.length},
			})
		}
	}
}
