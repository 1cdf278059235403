package export

import (
	"errors"
	"io/fs"
	"math"

	"larmor/services/internal/results"
	"larmor/services/internal/rundir"
)

// axes are the dimensions that many variables share. parts holds a complex number's two.
type axes struct{ time, ky, kx, theta, species, field, parts dimension }

// gather finds the run's variables. docs/files.md gives the files' layouts.
func (c *contents) gather() error {
	var kx []float64
	for _, p := range c.RadialModes {
		kx = append(kx, 2*math.Pi*p/c.Length)
	}
	var species []string
	for _, s := range c.Species {
		species = append(species, s.GetLabel())
	}
	a := axes{
		time:    c.axis(quantity{"time", "a/c_s", "time"}, c.Times),
		ky:      c.axis(quantity{"ky", "1/rho_s", "binormal wavenumber"}, c.Ky),
		kx:      c.axis(quantity{"kx", "1/rho_s", "radial wavenumber"}, kx),
		theta:   c.axis(quantity{"theta", "rad", "poloidal angle"}, c.Theta),
		species: c.labelledAxis("species", "kinetic species", species),
		field:   c.labelledAxis("field", "field that carries the flux", c.Fields),
		parts:   dimension{"ri", 2},
	}
	c.gatherStretches(a.time)
	c.gatherHistories(a)
	c.gatherFluxes(a)
	if !c.Compact {
		c.gatherPlanes(a)
		c.gatherFieldLine(a)
	}
	c.gatherPlasma(a)
	return c.err
}

func (c *contents) gatherHistories(a axes) {
	frequencies, name, err := c.OpenFrequencies()
	realBytes := c.RealBytes
	if name == "out.cgyro.freq" {
		realBytes = 8
	}
	if errors.Is(err, fs.ErrNotExist) && !c.IsZonalTest {
		c.Warn(name + " is absent, so the frequencies are left out")
	}
	c.series(c.opened(name, realBytes, frequencies, err), []dimension{a.time, a.ky}, 1,
		quantity{"frequency", "c_s/a", "real frequency"},
		quantity{"growth_rate", "c_s/a", "growth rate"})
	times, substep := c.text(rundir.TimesFile, 4), quantity{"substep", "a/c_s", "length of a sub-step"}
	if values, _ := times.reals.(results.List); len(values) >= 4 && math.IsNaN(values[3]) {
		substep = quantity{} // CGYRO added this column in January 2020
	}
	c.series(times, []dimension{a.time}, 1,
		quantity{},
		quantity{"field_error", "1", "estimated error of the fields"},
		quantity{"integration_error", "1", "estimated error of a step"},
		substep)
	c.series(c.text("out.cgyro.prec", 1), []dimension{a.time}, 1, quantity{"checksum", "1", "checksum"})
}

var fluxKinds = []quantity{
	{"particle_flux", "Gamma_GB", "particle flux"},
	{"energy_flux", "Q_GB", "energy flux"},
	{"momentum_flux", "Pi_GB", "toroidal momentum flux"},
	{"energy_exchange", "S_GB", "turbulent exchange of energy"},
}

func (c *contents) gatherFluxes(a axes) {
	for _, region := range []struct{ file, name, meaning string }{
		{"bin.cgyro.ky_flux", "", ""},
		{"bin.cgyro.ky_cflux", "_central", " in the centre of the box"},
	} {
		file := c.binary(region.file, c.RealBytes)
		if file.reals == nil && region.name == "" {
			c.Warn(region.file + " is absent, so the fluxes are left out")
		}
		if file.reals == nil && region.name != "" && !c.hasHarmonicShape() {
			return // before this file came, in February 2019, the harmonics had another layout
		}
		if file.reals == nil {
			continue
		}
		var kinds []quantity
		for _, q := range fluxKinds[:c.FluxKinds(file.reals)] {
			kinds = append(kinds, quantity{q.name + region.name, q.unit, q.meaning + region.meaning})
		}
		c.series(file, []dimension{a.time, a.ky, a.field, a.species}, a.species.length, kinds...)
	}

	count, err := c.FluxHarmonics()
	if err != nil {
		c.err = err
		return
	}
	numbers := make([]float64, count)
	for l := range numbers {
		numbers[l] = float64(l)
	}
	harmonic := c.axis(quantity{"harmonic", "1", "radial harmonic"}, numbers)
	for i, letter := range []string{"n", "e", "v"} {
		q := fluxKinds[i]
		c.series(c.binary("bin.cgyro.lky_flux_"+letter, c.RealBytes),
			[]dimension{a.time, a.ky, a.field, a.species, harmonic, a.parts}, 1,
			quantity{q.name + "_harmonics", q.unit, "radial harmonics of the " + q.meaning})
	}
}

var fields = []quantity{
	{"phi", "T_e/e", "electrostatic potential"},
	{"apar", "T_e/(e*c_s)", "parallel vector potential"},
	{"bpar", "B_unit", "parallel magnetic field"},
	{"epar", "T_e/(e*a)", "parallel electric field"},
}

func (c *contents) gatherPlanes(a axes) {
	plotted := c.axis(quantity{"theta_plot", "rad", "poloidal angle of the fields and moments"}, c.PlottedTheta)
	for _, q := range fields[:len(c.Fields)] {
		c.series(c.binary("bin.cgyro.kxky_"+q.name, c.RealBytes), []dimension{a.time, a.ky, plotted, a.kx, a.parts}, 1, q)
	}
	for _, moment := range []struct {
		letter string
		quantity
	}{
		{"n", quantity{"density_moment", "rho*n_e", "perturbed density"}},
		{"e", quantity{"energy_moment", "rho*n_e*T_e", "perturbed energy density"}},
		{"v", quantity{"flow_moment", "rho*n_e*c_s", "perturbed parallel flow of particles"}},
	} {
		c.series(c.binary("bin.cgyro.kxky_"+moment.letter, c.RealBytes),
			[]dimension{a.time, a.ky, a.species, plotted, a.kx, a.parts}, 1, moment.quantity)
	}
}

func (c *contents) gatherFieldLine(a axes) {
	var line []dimension
	switch {
	case c.IsZonalTest:
		line = []dimension{a.kx, a.theta, a.parts}
	case len(c.Ky) == 1 && len(c.ExtendedAngle) == a.kx.length*a.theta.length:
		line = []dimension{c.axis(quantity{"extended_angle", "rad", "angle along the field line"}, c.ExtendedAngle), a.parts}
	default:
		return
	}
	for _, q := range fields {
		c.series(c.binary("bin.cgyro."+q.name+"b", c.RealBytes), append([]dimension{a.time}, line...), 1,
			quantity{q.name + "_line", q.unit, q.meaning + " along the field line"})
	}
	energy := c.axis(quantity{"energy", "1", "kinetic energy over the species' temperature"}, c.Energy)
	xi := c.axis(quantity{"xi", "1", "cosine of the pitch angle"}, c.Xi)
	const alwaysSingle = 4
	c.series(c.binary("bin.cgyro.hb", alwaysSingle), append([]dimension{a.time, energy, xi, a.species}, line...), 1,
		quantity{"distribution", "1", "non-adiabatic distribution H over the species' Maxwellian"})
}
