package results

import (
	"errors"
	"fmt"
	"io/fs"
	"math"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/rundir"
)

// Raw is a run's grids at one moment, and opens its files whole, for a reader that wants every number.
type Raw struct {
	Times []float64
	// Ky is |ky·ρs|.
	Ky []float64
	// RadialModes are the p of kx·ρs = 2πp/Length.
	RadialModes []float64
	Length      float64
	// PlottedTheta are the angles of the kxky files.
	Theta, PlottedTheta, ExtendedAngle []float64
	Energy, Xi                         []float64
	IsZonalTest                        bool
	Species                            []*v1.Species
	// Fields are their parts of the files' names.
	Fields []string
	// Equilibrium is out.cgyro.equilibrium up to the species, and SpeciesNumbers the next [species][number].
	// They are in the latest layout, with NaN for what the file's own lacks.
	Equilibrium, SpeciesNumbers []float64
	// RealBytes is the size of a real in the binary files.
	RealBytes int

	run *run
}

// OpenRaw returns fs.ErrNotExist before a run's first row.
func OpenRaw(dir rundir.Dir) (*Raw, error) {
	r, err := openRun(dir)
	if err != nil {
		return nil, err
	}
	if len(r.times) == 0 {
		return nil, fmt.Errorf("out.cgyro.time has no row: %w", fs.ErrNotExist)
	}
	raw := &Raw{
		Times: r.times, Ky: r.ky, Length: r.length, Theta: r.theta, PlottedTheta: r.plottedThetas(),
		ExtendedAngle: r.extendedAngle, Energy: r.energy, Xi: r.xi, IsZonalTest: r.isZonalTest(),
		Species: r.species, Equilibrium: r.equilibrium, SpeciesNumbers: r.speciesNumbers,
		RealBytes: r.realBytes, run: r,
	}
	for i := range r.nRadial {
		raw.RadialModes = append(raw.RadialModes, float64(r.firstRadial+i))
	}
	for _, field := range r.fields() {
		raw.Fields = append(raw.Fields, fieldNames[field])
	}
	return raw, nil
}

func (g *grid) plottedThetas() []float64 {
	switch {
	case g.thetaPlot == 1 && g.isZonalTest():
		return g.theta[g.nTheta/3:][:1]
	case g.thetaPlot == 1:
		return g.theta[g.nTheta/2:][:1]
	}
	thetas := make([]float64, g.thetaPlot)
	for i := range thetas {
		thetas[i] = g.theta[i*(g.nTheta/g.thetaPlot)]
	}
	return thetas
}

// FluxHarmonics is the number of radial harmonics in the lky_flux files.
func (r *Raw) FluxHarmonics() (int, error) {
	const most = 65536
	highest := r.run.nGlobal
	if highest != math.Trunc(highest) || highest < 0 || highest > most {
		return 0, fmt.Errorf("%w: out.cgyro.grids gives N_GLOBAL as %g", ErrMalformed, highest)
	}
	return int(highest) + 1, nil
}

// Reals are a file's numbers, in its order.
type Reals interface {
	Len() int
	// ReadAt fills values, which must end within Len.
	ReadAt(values []float64, first int) error
	Close() error
}

// OpenBinary opens a file whose reals have this many bytes.
func (r *Raw) OpenBinary(name string, realBytes int) (Reals, error) {
	ofThisSize := run{dir: r.run.dir, plasma: plasma{realBytes: realBytes}}
	file, err := ofThisSize.openRecords(name, 1)
	if err != nil {
		return nil, err
	}
	return &binaryReals{records: file}, nil
}

// OpenText reads the first columns of a text file. What is not a number gives NaN.
func (r *Raw) OpenText(name string, columns int) (Reals, error) {
	values, err := readColumns(r.run.dir, name, columns)
	return List(values), err
}

// FluxKinds is the number of kinds in a flux file of this length: three, or four with the exchange.
func (r *Raw) FluxKinds(fluxes Reals) int {
	return r.run.fluxKinds(float64(fluxes.Len()) / float64(len(r.Ky)*len(r.Fields)*len(r.Species)))
}

// OpenFrequencies opens whichever file has [row][n][ω, γ], and returns its name.
func (r *Raw) OpenFrequencies() (Reals, string, error) {
	const text, binary = "out.cgyro.freq", "bin.cgyro.freq"
	if len(r.Ky) == 1 {
		if file, err := r.OpenText(text, 2); !errors.Is(err, fs.ErrNotExist) {
			return file, text, err
		}
	}
	file, err := r.OpenBinary(binary, r.RealBytes)
	if len(r.Ky) == 1 && errors.Is(err, fs.ErrNotExist) {
		return nil, text, err
	}
	return file, binary, err
}

// List is Reals in memory.
type List []float64

// Len implements Reals.
func (l List) Len() int { return len(l) }

// ReadAt implements Reals.
func (l List) ReadAt(values []float64, first int) error {
	copy(values, l[first:])
	return nil
}

// Close implements Reals.
func (List) Close() error { return nil }

type binaryReals struct {
	*records
	buffer []byte
}

func (b *binaryReals) Len() int { return b.reals }

func (b *binaryReals) ReadAt(values []float64, first int) error {
	if size := len(values) * b.realBytes; size > len(b.buffer) {
		b.buffer = make([]byte, size)
	}
	data := b.buffer[:len(values)*b.realBytes]
	if err := b.readAt(data, first); err != nil {
		return err
	}
	b.decode(data, values)
	return nil
}
