package export

import (
	"fmt"
	"math"
	"strings"

	v1 "larmor/services/gen/larmor/v1"
)

// normalisedNumbers have the names of the layout's values, in lower case.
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
		{"betae_unit", "1", "electron beta"},
		{"beta_star", "1/a", "gradient of beta"},
		{"lambda_star", "rho_s", "Debye length"},
		{"gamma_e", "c_s/a", "ExB shearing rate"},
		{"gamma_p", "c_s/a", "rotation shear"},
		{"mach", "c_s", "toroidal speed"},
	}...)
}

// physicalUnits are zero unless the profiles came from input.gacode.
var physicalUnits = []quantity{
	{"unit_a", "m", "the unit a"},
	{"unit_b", "T", "the unit B_unit"},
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

var geometryRows = []quantity{
	{"g_theta", "1", "metric factor G_theta"},
	{"b", "B_unit", "equilibrium magnetic field"},
	{"integrated_shear", "1", "integrated magnetic shear"},
}

// value is NaN for a number that the run's files lack.
func (c *contents) value(name string) float64 {
	for _, key := range []string{strings.ToUpper(name), name} {
		if value, isStated := c.GetValues()[key]; isStated {
			return value
		}
	}
	return math.NaN()
}

func (c *contents) gatherPlasma(species dimension) {
	numbers := normalisedNumbers()
	if c.value("unit_a") > 0 {
		numbers = append(numbers, physicalUnits...)
	}
	for _, q := range numbers {
		if value := c.value(q.name); !math.IsNaN(value) {
			c.list(q, []float64{value})
		}
	}
	for _, q := range speciesNumbers {
		values := make([]float64, species.length)
		for s := range values {
			values[s] = c.value(fmt.Sprintf("%s_%d", q.name, s+1))
		}
		c.list(q, values, species)
	}
}

func (c *contents) gatherGeometry(theta dimension) {
	geometry := c.GetGeometry()
	file := &v1.SeriesLayout{File: geometry.GetFile(), RealBytes: geometry.GetRealBytes()}
	reals := c.open(file)
	if reals == nil {
		return
	}
	rows := reals.Len() / theta.length
	for _, q := range geometryRows {
		if row, isListed := geometry.GetRows()[q.name]; isListed && int(row) < rows {
			c.variables = append(c.variables, variable{
				quantity: q, dimensions: []dimension{theta}, kind: typeOf(file),
				values: interleaved{reals, int(row), rows, theta.length},
			})
		}
	}
}
