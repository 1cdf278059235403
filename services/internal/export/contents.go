package export

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/export/netcdf"
	"larmor/services/internal/results"
	"larmor/services/internal/rundir"
)

// contents is what goes in a file, and the first failures to open its sources.
type contents struct {
	*results.Raw
	Options
	dir       rundir.Dir
	answer    answer
	variables []variable
	sources   []results.Reals
	err       error
}

func (c *contents) close() {
	for _, source := range c.sources {
		_ = source.Close() // they were only read
	}
}

func (c *contents) bytes() (total float64) {
	for _, v := range c.variables {
		total += v.bytes()
	}
	return total
}

// axis adds a coordinate.
func (c *contents) axis(q quantity, values []float64) dimension {
	d := dimension{q.name, len(values)}
	c.list(q, values, d)
	return d
}

// labelledAxis adds a coordinate of names.
func (c *contents) labelledAxis(name, meaning string, labels []string) dimension {
	d := dimension{name, len(labels)}
	c.variables = append(c.variables,
		variable{quantity: quantity{name: name, meaning: meaning}, dimensions: []dimension{d}, kind: netcdf.String, labels: labels})
	return d
}

func (c *contents) list(q quantity, values []float64, dimensions ...dimension) {
	c.variables = append(c.variables, variable{quantity: q, dimensions: dimensions, kind: netcdf.Double, values: results.List(values)})
}

// open returns nil for a file that is absent, or fails to open.
func (c *contents) open(file *v1.SeriesLayout) results.Reals {
	reals, err := c.Open(file)
	if err != nil {
		if !c.isAbsent(file.GetFile(), err) {
			c.err = errors.Join(c.err, err)
		}
		return nil
	}
	c.sources = append(c.sources, reals)
	return reals
}

func typeOf(file *v1.SeriesLayout) netcdf.Type {
	if file.GetRealBytes() == 4 {
		return netcdf.Float
	}
	return netcdf.Double
}

// series adds the variables of a file with a record for each time, which is their first dimension.
func (c *contents) series(file *v1.SeriesLayout, reals results.Reals) {
	// Several quantities alternate in the file, each giving `inner` values in turn.
	names, dimensions, inner := file.GetQuantities(), []dimension{{"time", len(c.Times)}}, 1
	for _, axis := range file.GetAxes() {
		if axis.GetName() == "quantity" {
			inner = 1
			continue
		}
		dimensions = append(dimensions, dimension{axis.GetName(), int(axis.GetLength())})
		inner *= int(axis.GetLength())
	}
	record := float64(len(names)) * sizeOf(dimensions[1:])
	rows := int(float64(reals.Len()) / record)
	if rows == 0 {
		c.Warn(file.GetFile() + " has no whole record, and is left out")
		return
	}
	if rows < len(c.Times) {
		c.Warn(fmt.Sprintf("%s has %d of the %d records: they are taken as the first, and the rest are NaN", file.GetFile(), rows, len(c.Times)))
	}
	whole := truncated{reals, rows * int(record)}
	for i, name := range names {
		var values results.Reals = whole
		if len(names) > 1 {
			values = interleaved{whole, i, len(names), inner}
		}
		// CGYRO added this column in January 2020.
		if text, isText := reals.(results.List); isText && name == "substep" && math.IsNaN(text[i]) {
			continue
		}
		if q, isExported := quantityNamed(name); isExported {
			c.variables = append(c.variables, variable{quantity: q, dimensions: dimensions, kind: typeOf(file), values: values})
		}
	}
}

// isUnusedAxis says whether a variable is the coordinate of a dimension that nothing else has.
func (c *contents) isUnusedAxis(v variable) bool {
	if len(v.dimensions) != 1 || v.dimensions[0].name != v.name {
		return false
	}
	return !slices.ContainsFunc(c.variables, func(other variable) bool {
		return other.name != v.name && slices.Contains(other.dimensions, v.dimensions[0])
	})
}

func (c *contents) write(ctx context.Context, file *netcdf.File) error {
	variables := slices.DeleteFunc(slices.Clone(c.variables), c.isUnusedAxis)
	defined := map[dimension]netcdf.Dimension{}
	targets := make([]netcdf.Variable, len(variables))
	for i, v := range variables {
		var dimensions []netcdf.Dimension
		for _, d := range v.dimensions {
			if _, known := defined[d]; !known {
				defined[d] = file.AddDimension(d.name, d.length)
			}
			dimensions = append(dimensions, defined[d])
		}
		targets[i] = file.AddVariable(v.name, v.kind, dimensions...)
		targets[i].SetText("long_name", v.meaning)
		if v.kind != netcdf.String {
			targets[i].SetText("units", v.unit)
		}
	}
	for i, v := range variables {
		if v.kind == netcdf.String {
			targets[i].PutStrings(v.labels)
		} else if err := v.copyTo(ctx, targets[i], file); err != nil {
			return err
		}
	}
	return file.Err()
}
