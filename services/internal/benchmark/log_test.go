package benchmark

import (
	"testing"

	"github.com/stretchr/testify/assert"

	v1 "larmor/services/gen/larmor/v1"
)

func TestAStepLeavesOutTheFirstBatchAndCountsOutputAtTheDecksInterval(t *testing.T) {
	batch := func(count, substeps uint64, linear, output float64) *v1.Steps {
		return &v1.Steps{Count: count, Substeps: substeps, Phases: []*v1.PhaseTime{{Phase: "linear", Seconds: linear}, {Phase: "output", Seconds: output}}}
	}
	log := eventLog{
		batches: []*v1.Steps{batch(1, 9, 100, 0), batch(1, 2, 2, 0), batch(3, 6, 6, 50)},
		reports: []*v1.Event{{Kind: &v1.Event_Report{Report: &v1.Report{Step: 5, Checksum: 7}}}},
	}
	run := log.describe(100)
	assert.Equal(t, []Phase{{Name: "linear", Seconds: 2}, {Name: "output", Seconds: 0.5}}, run.Phases)
	assert.Equal(t, []float64{5, 4, 2, 2.5}, []float64{float64(run.Steps), float64(run.TimedSteps), run.SubstepsPerStep, run.StepSeconds})
	assert.Empty(t, run.Checksums)
	assert.Equal(t, []float64{7}, log.describe(5).Checksums)

	ceilings := Ceilings{BytesPerSecond: 10, OperationsPerSecond: 100, SingleOperationsPerSecond: 200}
	work := &v1.PhaseWork{Phase: "linear", BytesPerStep: 4, BytesPerSubstep: 3, OperationsPerSubstep: 50, SinglePrecision: true}
	ceilings.rate(run.Phases, &v1.Plan{LeastWork: []*v1.PhaseWork{work}}, run.SubstepsPerStep)
	assert.Equal(t, []Phase{{"linear", 2, 0.5, 0.25}, {"output", 0.5, 0, 0}}, run.Phases)
}

func TestTheMeanFluxHasTheRowAtItsEndButNotItsStart(t *testing.T) {
	log := eventLog{started: &v1.Started{TimeStep: 0.04}}
	for time, flux := range map[float64]float64{199: 100, 200.00000001: 100, 201: 1, 500.00000001: 2, 501: 100} {
		report := &v1.Report{SimulatedTime: time, Fluxes: []*v1.SpeciesFlux{{Energy: flux}, {Energy: 50}}}
		log.reports = append(log.reports, &v1.Event{Kind: &v1.Event_Report{Report: report}})
	}
	assert.InDelta(t, 1.5, log.meanEnergyFlux(200, 500), 0)
}
