package timing

import (
	"time"

	v1 "larmor/services/gen/larmor/v1"
)

// Totals sums the steps of all attempts, those that were taken twice too. The zero value is ready.
type Totals struct {
	Cost
	// BytesPerRank and BytesPerNode are kept as they come, because attempts can differ in their ranks.
	BytesPerRank, BytesPerNode float64
	PeakMemoryBytes            float64
	SetupSeconds               float64
	Attempts, Checkpoints      uint32
	// Started is the start of the latest attempt, or nil. It is never changed, only replaced.
	Started *v1.Started
	// Latest is that attempt's last batch, or has no steps.
	Latest        Batch
	LastEventTime time.Time
}

// Add counts an event.
func (t *Totals) Add(entry *Entry) {
	if entry.GetTime() != nil {
		t.LastEventTime = entry.GetTime().AsTime()
	}
	switch {
	case entry.GetStarted() != nil:
		t.Started, t.Latest = entry.GetStarted(), Batch{}
		t.Attempts++
		if seconds := entry.GetStarted().GetSetupSeconds(); seconds > 0 {
			t.SetupSeconds += seconds
		}
	case entry.Batch != nil:
		t.Latest = *entry.Batch
		t.add(&t.Latest.Cost)
		sent := t.Latest.AllSent()
		t.BytesPerRank += (sent.OnNode + sent.OffNode) / t.Ranks()
		t.BytesPerNode += sent.OffNode / t.Nodes()
		t.PeakMemoryBytes = max(t.PeakMemoryBytes, t.Latest.PeakMemoryBytes)
	case entry.GetCheckpoint() != nil:
		t.Checkpoints++
	}
}

// Ranks is the number that work in the latest attempt, and at least 1.
func (t *Totals) Ranks() float64 {
	grid := t.Started.GetProcessGrid()
	return max(float64(grid.GetVelocity())*float64(grid.GetToroidal()), 1)
}

// Nodes is the number that they are on, and at least 1.
func (t *Totals) Nodes() float64 { return max(float64(t.Started.GetNodes()), 1) }

// FractionInCompute is compute time over the time of all phases, or 1 if they took none.
func (t *Totals) FractionInCompute() float64 {
	all := t.AllPhases()
	return ratio(all.Compute, all.Compute+all.Communication)
}

// RankImbalance is the busiest rank's compute time over the mean, or 1 if there was none.
func (t *Totals) RankImbalance() float64 {
	all := t.AllPhases()
	return ratio(all.MaxCompute, all.Compute)
}

func ratio(numerator, denominator float64) float64 {
	if denominator == 0 {
		return 1
	}
	return numerator / denominator
}

// Describe returns the totals as the API has them.
func (t *Totals) Describe() *v1.TimingTotals {
	totals := &v1.TimingTotals{PeakMemoryBytes: uint64(t.PeakMemoryBytes), SetupSeconds: t.SetupSeconds, Attempts: t.Attempts}
	if t.Steps == 0 {
		return totals
	}
	all, steps := t.AllPhases(), float64(t.Steps)
	totals.RankImbalance = t.RankImbalance()
	totals.Average = &v1.Summary{
		Steps:                t.Steps,
		StepSeconds:          t.Seconds / steps,
		ComputeSeconds:       all.Compute / steps,
		CommunicationSeconds: all.Communication / steps,
		FractionInCompute:    t.FractionInCompute(),
		BytesPerRank:         t.BytesPerRank / steps,
		BytesPerNode:         t.BytesPerNode / steps,
	}
	for i, phase := range t.Phases {
		if phase != (PhaseTime{}) {
			totals.Phases = append(totals.Phases, &v1.PhaseTime{
				Phase:                   Phases[i],
				Seconds:                 phase.Compute + phase.Communication,
				ComputeSeconds:          phase.Compute,
				MaxComputeSeconds:       phase.MaxCompute,
				CommunicationSeconds:    phase.Communication,
				MaxCommunicationSeconds: phase.MaxCommunication,
			})
		}
	}
	for i, sent := range t.Sent {
		if sent != (Bytes{}) {
			totals.Traffic = append(totals.Traffic, &v1.Traffic{
				Communicator: Routes[i].Communicator,
				Operation:    Routes[i].Operation,
				OnNodeBytes:  uint64(sent.OnNode),
				OffNodeBytes: uint64(sent.OffNode),
			})
		}
	}
	return totals
}
