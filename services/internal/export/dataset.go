package export

import (
	"context"
	"slices"

	"larmor/services/internal/export/netcdf"
	"larmor/services/internal/results"
)

// dataset is the variables of a file.
type dataset struct{ variables []variable }

func (s *dataset) bytes() (total float64) {
	for _, v := range s.variables {
		total += v.bytes()
	}
	return total
}

// axis adds a coordinate.
func (s *dataset) axis(q quantity, values []float64) dimension {
	d := dimension{q.name, len(values)}
	s.list(q, values, d)
	return d
}

// labelledAxis adds a coordinate of names.
func (s *dataset) labelledAxis(name, meaning string, labels []string) dimension {
	d := dimension{name, len(labels)}
	s.texts(name, meaning, labels, d)
	return d
}

func (s *dataset) texts(name, meaning string, texts []string, dimensions ...dimension) {
	s.variables = append(s.variables,
		variable{quantity: quantity{name: name, meaning: meaning}, dimensions: dimensions, kind: netcdf.String, labels: texts})
}

func (s *dataset) list(q quantity, values []float64, dimensions ...dimension) {
	s.variables = append(s.variables, variable{quantity: q, dimensions: dimensions, kind: netcdf.Double, values: results.List(values)})
}

// isUnusedAxis says whether a variable is the coordinate of a dimension that nothing else has.
func (s *dataset) isUnusedAxis(v variable) bool {
	if len(v.dimensions) != 1 || v.dimensions[0].name != v.name {
		return false
	}
	return !slices.ContainsFunc(s.variables, func(other variable) bool {
		return other.name != v.name && slices.Contains(other.dimensions, v.dimensions[0])
	})
}

func (s *dataset) write(ctx context.Context, file *netcdf.File) error {
	variables := slices.DeleteFunc(slices.Clone(s.variables), s.isUnusedAxis)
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
			for one := range blocksOf(v.dimensions, 1) {
				targets[i].PutString(one.start, v.labels[one.first])
			}
		} else if err := v.copyTo(ctx, targets[i], file); err != nil {
			return err
		}
	}
	return file.Err()
}
