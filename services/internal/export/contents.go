package export

import (
	"context"
	"errors"
	"fmt"
	"slices"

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

// source is a file that may be absent.
type source struct {
	name string
	kind netcdf.Type
	// reals is nil if it is.
	reals results.Reals
}

func (c *contents) opened(name string, realBytes int, reals results.Reals, err error) source {
	if err != nil {
		if !c.isAbsent(name, err) {
			c.err = errors.Join(c.err, err)
		}
		return source{}
	}
	c.sources = append(c.sources, reals)
	if realBytes == 4 {
		return source{name, netcdf.Float, reals}
	}
	return source{name, netcdf.Double, reals}
}

func (c *contents) binary(name string, realBytes int) source {
	reals, err := c.OpenBinary(name, realBytes)
	return c.opened(name, realBytes, reals, err)
}

func (c *contents) text(name string, columns int) source {
	reals, err := c.OpenText(name, columns)
	return c.opened(name, 8, reals, err)
}

// series adds the variables of a file with a record for each time, which is the first dimension. Several
// alternate in the file, each giving `inner` values in turn. One with no name is passed over.
func (c *contents) series(from source, dimensions []dimension, inner int, quantities ...quantity) {
	if from.reals == nil {
		return
	}
	record := float64(len(quantities)) * sizeOf(dimensions[1:])
	rows := int(float64(from.reals.Len()) / record)
	if rows == 0 {
		c.Warn(from.name + " has no whole record, and is left out")
		return
	}
	if rows < len(c.Times) {
		c.Warn(fmt.Sprintf("%s has %d of the %d records: they are taken as the first, and the rest are NaN", from.name, rows, len(c.Times)))
	}
	whole := truncated{from.reals, rows * int(record)}
	for i, q := range quantities {
		var values results.Reals = whole
		if len(quantities) > 1 {
			values = interleaved{whole, i, len(quantities), inner}
		}
		if q.name != "" {
			c.variables = append(c.variables, variable{quantity: q, dimensions: dimensions, kind: from.kind, values: values})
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
