package export

import (
	"math"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/scan"
)

// sensitivities adds those of the first `modes.length` modes of each answer. `outer` are the answers' dimensions.
func (s *dataset) sensitivities(points []*v1.ScanPoint, modes dimension, outer ...dimension) {
	keys := scan.SensitivityKeys(points)
	if len(keys) == 0 {
		return
	}
	var growthRates, frequencies []float64
	for _, point := range points {
		for rank := range modes.length {
			for _, key := range keys {
				growthRate, frequency := math.NaN(), math.NaN()
				if found := scan.Sensitivity(scan.Mode(point.GetAnswer(), rank), key); found != nil {
					growthRate, frequency = found.GetGrowthRate(), found.GetFrequency()
				}
				growthRates, frequencies = append(growthRates, growthRate), append(frequencies, frequency)
			}
		}
	}
	outer = append(outer, modes, s.labelledAxis("key", "key of the deck that a sensitivity is to", keys))
	s.list(quantity{"growth_rate_sensitivity", "c_s/a", "derivative of the growth rate, per unit of the key"}, growthRates, outer...)
	s.list(quantity{"frequency_sensitivity", "c_s/a", "derivative of the real frequency, per unit of the key"}, frequencies, outer...)
}
