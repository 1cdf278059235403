// Package timing adds up the cost of a run's time steps from its events.jsonl.
package timing

import (
	"slices"

	v1 "larmor/services/gen/larmor/v1"
)

// Other names every phase and kind of message that this version does not know.
const Other = "other"

// Phases are the parts of a step. Batch and Totals index by them.
var Phases = [...]string{"linear", "nonlinear", "fields", "collisions", "shear", "output", "checkpoint", Other}

// Route is a kind of message.
type Route struct{ Communicator, Operation string }

// Routes are the kinds of message. Batch and Totals index by them.
var Routes = [...]Route{
	{"velocity", "all_reduce"},
	{"velocity", "all_gather"},
	{"velocity", "all_to_all"},
	{"toroidal", "all_to_all"},
	{Other, Other},
}

// PhaseTime is the seconds in a phase, as in events.proto.
type PhaseTime struct {
	Compute, MaxCompute, Communication, MaxCommunication float64
}

func (p *PhaseTime) add(other PhaseTime) {
	p.Compute += other.Compute
	p.MaxCompute += other.MaxCompute
	p.Communication += other.Communication
	p.MaxCommunication += other.MaxCommunication
}

// Bytes is what all ranks sent on a route.
type Bytes struct{ OnNode, OffNode float64 }

func (b *Bytes) add(other Bytes) {
	b.OnNode += other.OnNode
	b.OffNode += other.OffNode
}

// Cost is what some steps took together. All its numbers are finite, and none is negative.
type Cost struct {
	Steps   uint64
	Seconds float64
	Phases  [len(Phases)]PhaseTime
	Sent    [len(Routes)]Bytes
}

func (c *Cost) add(other *Cost) {
	c.Steps += other.Steps
	c.Seconds += other.Seconds
	for i, phase := range other.Phases {
		c.Phases[i].add(phase)
	}
	for i, sent := range other.Sent {
		c.Sent[i].add(sent)
	}
}

// AllPhases is the sum of the phases.
func (c *Cost) AllPhases() (sum PhaseTime) {
	for _, phase := range c.Phases {
		sum.add(phase)
	}
	return sum
}

// AllSent is the sum of the routes.
func (c *Cost) AllSent() (sum Bytes) {
	for _, sent := range c.Sent {
		sum.add(sent)
	}
	return sum
}

// Batch is a `steps` event. It has at least one step.
type Batch struct {
	Cost
	FirstStep                                                 uint64
	SimulatedTime, Progress, RemainingSeconds, SlowestSeconds float64
	PeakMemoryBytes                                           float64
}

// batchFrom returns nil if there are no steps. So that a sum only grows and stays finite, a negative
// number, which rounding can give, counts as 0, and an absurd one spoils its batch.
func batchFrom(steps *v1.Steps) *Batch {
	const most = 1 << 53
	if steps.GetCount() == 0 || steps.GetFirstStep() == 0 {
		return nil
	}
	isSound := max(steps.GetCount(), steps.GetFirstStep()) <= most
	amount := func(value float64) float64 {
		isSound = isSound && value <= most
		return max(value, 0)
	}
	batch := &Batch{
		Cost:             Cost{Steps: steps.GetCount(), Seconds: amount(steps.GetSeconds())},
		FirstStep:        steps.GetFirstStep(),
		SimulatedTime:    amount(steps.GetSimulatedTime()),
		Progress:         amount(steps.GetProgress()),
		RemainingSeconds: amount(steps.GetRemainingSeconds()),
		SlowestSeconds:   amount(steps.GetSlowestSeconds()),
		PeakMemoryBytes:  amount(float64(steps.GetPeakMemoryBytes())),
	}
	for _, phase := range steps.GetPhases() {
		batch.Phases[placeOf(Phases[:], phase.GetPhase())].add(PhaseTime{
			amount(phase.GetComputeSeconds()), amount(phase.GetMaxComputeSeconds()),
			amount(phase.GetCommunicationSeconds()), amount(phase.GetMaxCommunicationSeconds()),
		})
	}
	for _, sent := range steps.GetTraffic() {
		route := Route{sent.GetCommunicator(), sent.GetOperation()}
		batch.Sent[placeOf(Routes[:], route)].add(Bytes{amount(float64(sent.GetOnNodeBytes())), amount(float64(sent.GetOffNodeBytes()))})
	}
	if !isSound {
		return nil
	}
	return batch
}

// placeOf gives the last place, which is Other's, to what is not known.
func placeOf[Name comparable](known []Name, name Name) int {
	if place := slices.Index(known, name); place >= 0 {
		return place
	}
	return len(known) - 1
}
