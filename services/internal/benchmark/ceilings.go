package benchmark

import (
	"context"
	"encoding/json"
	"fmt"

	v1 "larmor/services/gen/larmor/v1"
)

// Ceilings are what all ranks' devices sustain together, as `larmor-solve --benchmark-device --json` prints them.
type Ceilings struct {
	Backend                   string  `json:"backend"`
	Device                    string  `json:"device"`
	MemoryPerRankBytes        uint64  `json:"memoryPerRankBytes"`
	BytesPerSecond            float64 `json:"bytesPerSecond"`
	OperationsPerSecond       float64 `json:"operationsPerSecond"`
	SingleOperationsPerSecond float64 `json:"singleOperationsPerSecond"`
}

// Phase is a part of the average step.
type Phase struct {
	Name    string  `json:"phase"`
	Seconds float64 `json:"seconds"`
	// The shares are the time that its least work would take at each ceiling, over the time that it took.
	// They are 0 for a phase whose work is not counted.
	BandwidthShare  float64 `json:"bandwidthShare,omitempty"`
	ArithmeticShare float64 `json:"arithmeticShare,omitempty"`
}

// ceilingsOf measures them, once for each layout.
func (s *Suite) ceilingsOf(ctx context.Context, layout Layout) (*Ceilings, error) {
	layout.Toroidal = 0
	if known, ok := s.ceilings[layout]; ok {
		return known, nil
	}
	ended, err := execute(ctx, s.Solver.Command(s.launch(layout, "--benchmark-device", "--json")))
	if err != nil {
		return nil, err
	}
	measured := new(Ceilings)
	if err := json.Unmarshal(ended.output, measured); err != nil {
		return nil, fmt.Errorf("the solver's ceilings cannot be read: %w", err)
	}
	s.ceilings[layout] = measured
	return measured, nil
}

// rate sets the shares of the phases that have their work in the plan.
func (c *Ceilings) rate(phases []Phase, plan *v1.Plan, substepsPerStep float64) {
	for i := range phases {
		for _, work := range plan.GetLeastWork() {
			phase := &phases[i]
			if work.GetPhase() != phase.Name || phase.Seconds == 0 {
				continue
			}
			arithmetic := c.OperationsPerSecond
			if work.GetSinglePrecision() {
				arithmetic = c.SingleOperationsPerSecond
			}
			phase.BandwidthShare = (work.GetBytesPerStep() + substepsPerStep*work.GetBytesPerSubstep()) / c.BytesPerSecond / phase.Seconds
			phase.ArithmeticShare = (work.GetOperationsPerStep() + substepsPerStep*work.GetOperationsPerSubstep()) / arithmetic / phase.Seconds
		}
	}
}

func deviceCeilings(ctx context.Context, s *Suite, _ deck, result *Result) error {
	ceilings, err := s.ceilingsOf(ctx, s.Layout)
	if err != nil {
		return err
	}
	result.Title = fmt.Sprintf("%s (%s)", ceilings.Backend, ceilings.Device)
	result.add("bandwidth", "memory bandwidth", ceilings.BytesPerSecond/1e9, "GB/s")
	result.add("arithmetic", "arithmetic", ceilings.OperationsPerSecond/1e9, "GFLOP/s")
	result.add("singleArithmetic", "in single precision", ceilings.SingleOperationsPerSecond/1e9, "GFLOP/s")
	result.add("memory", "free memory for each rank", float64(ceilings.MemoryPerRankBytes)/gibibyte, "GiB")
	return nil
}
