package export

import (
	"errors"
	"fmt"
	"math"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/export/netcdf"
	"larmor/services/internal/results"
	"larmor/services/internal/rundir"
)

// contents is what goes in a file, and the first failures to open its sources.
type contents struct {
	*results.Raw
	Options
	dataset
	dir     rundir.Dir
	answer  answer
	sources []results.Reals
	err     error
}

func (c *contents) close() {
	for _, source := range c.sources {
		_ = source.Close() // they were only read
	}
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
