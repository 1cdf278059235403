package results

import (
	"context"
	"errors"
	"io/fs"
	"math/cmplx"
	"slices"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/rundir"
)

const maxEigenfunctionPoints = 20_000

// angles is the axis of the eigenfunction. A zonal-flow test shows its first radial mode.
func (r *run) angles() []float64 {
	if r.GetZonalTest() {
		return r.GetTheta()
	}
	return r.GetExtendedAngle()
}

// openFieldLine opens a field's file whose record is complex [p][θ].
func (r *run) openFieldLine(field v1.Field) (*records, error) {
	return r.open(r.nameOf(field) + "_line")
}

// openFoundMode is openFieldLine for a search's modes, each of which has a record.
func (r *run) openFoundMode(field v1.Field) (*records, error) {
	for _, series := range r.GetModeSeries() {
		if slices.Contains(series.GetQuantities(), r.nameOf(field)+"_line") {
			return openRecords(r.dir, series)
		}
	}
	return nil, fs.ErrNotExist
}

// Eigenfunction answers GetEigenfunction.
func (reader *Reader) Eigenfunction(ctx context.Context, dir rundir.Dir, request *v1.GetEigenfunctionRequest) (*v1.Eigenfunction, error) {
	if err := checkTime(request.GetTime()); err != nil {
		return nil, err
	}
	return read(ctx, reader, dir, func(r *run, result *v1.Eigenfunction) error {
		open, mode := r.openFieldLine, request.GetMode()
		if mode > 0 {
			if open = r.openFoundMode; mode >= r.GetModes() {
				return nil
			}
		}
		files := map[v1.Field]*records{}
		for _, field := range r.fields() {
			file, err := open(field)
			if errors.Is(err, fs.ErrNotExist) && len(files) > 0 {
				continue
			}
			if err != nil {
				return err
			}
			defer file.Close()
			if mode == 0 && !r.keepRows(file.count()) {
				return nil
			}
			files[field] = file
		}

		row, angles := r.rowNearest(request.Time), r.angles()
		stride := (len(angles) + maxEigenfunctionPoints - 1) / maxEigenfunctionPoints
		if mode > 0 {
			row = int(mode)
		} else {
			result.Time = r.times[row]
		}
		for i := 0; i < len(angles); i += stride {
			result.Angle = append(result.Angle, angles[i])
		}
		var norm complex128
		for _, field := range r.fields() {
			if files[field] == nil {
				continue
			}
			values, err := files[field].complexes(row, 0, len(angles))
			if err != nil {
				return err
			}
			if field == v1.Field_FIELD_POTENTIAL {
				norm = peakOf(values)
			}
			profile := &v1.FieldProfile{Field: field}
			for i := 0; i < len(values); i += stride {
				value := values[i] / norm
				profile.Real = append(profile.Real, finiteOrNaN(real(value)))
				profile.Imaginary = append(profile.Imaginary, finiteOrNaN(imag(value)))
			}
			result.Fields = append(result.Fields, profile)
		}
		return nil
	})
}

// peakOf returns the finite value of the greatest magnitude, or 1 if all are zero.
func peakOf(values []complex128) complex128 {
	peak, greatest := complex(1, 0), 0.0
	for _, value := range values {
		if magnitude := finiteOrNaN(cmplx.Abs(value)); magnitude > greatest {
			peak, greatest = value, magnitude
		}
	}
	return peak
}
