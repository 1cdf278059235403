package benchmark

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	v1 "larmor/services/gen/larmor/v1"
)

// The keys of the figures that the chart reads.
const (
	gpuSecondsKey       = "gpuSeconds"
	scaledGPUSecondsKey = "scaledGpuSeconds"
	cgyroGPUSecondsKey  = "cgyroGpuSeconds"
	cgyroGPUsKey        = "cgyroGpus"
)

func (r *Result) addRun(run *Run) {
	r.Runs = append(r.Runs, run)
	r.add("step", "time per step", 1e3*run.StepSeconds, "ms")
	r.add("setup", "set-up", run.SetupSeconds, "s")
	r.add("memory", "peak memory of a rank", run.DeviceBytes/gibibyte, "GiB")
}

// timeDeck adds a short run on the chosen device to the result.
func (s *Suite) timeDeck(ctx context.Context, d deck, wantsChecksum bool, result *Result) (*Run, error) {
	run, err := s.briefly(ctx, d, s.Layout, wantsChecksum)
	if err == nil {
		s.timed[d] = run
		result.addRun(run)
	}
	return run, err
}

// baseline returns a run of nl03, which is nil if this machine cannot hold one.
func (s *Suite) baseline(ctx context.Context, result *Result) (*Run, error) {
	if s.timed[nl03] == nil {
		_, err := s.timeDeck(ctx, nl03, false, new(Result))
		if errors.As(err, new(*skipError)) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
	}
	result.add("nl03Step", "nl03's time per step", 1e3*s.timed[nl03].StepSeconds, "ms")
	return s.timed[nl03], nil
}

func plainly(ctx context.Context, s *Suite, d deck, result *Result) error {
	_, err := s.timeDeck(ctx, d, false, result)
	return err
}

func (p published) compare(ctx context.Context, s *Suite, d deck, result *Result) error {
	run, err := s.timeDeck(ctx, d, s.Checksums && p.checksum != 0, result)
	if err != nil {
		return err
	}
	if p.checksum != 0 && len(run.Checksums) > 0 {
		tolerance := doubleTolerance
		if d.number("SINGLE_PRECISION_FLAG") == 1 {
			tolerance = singleTolerance
		}
		result.compare("checksumDifference", "the published checksum", run.Checksums[0], p.checksum, tolerance)
	}
	result.add("cgyroStep", "CGYRO's published time per step", 1e3*p.stepSeconds, "ms")
	result.add(cgyroGPUsKey, "on so many A100s", float64(p.gpus), "")
	result.add(cgyroGPUSecondsKey, "CGYRO's GPU-seconds per step", p.stepSeconds*float64(p.gpus), "")
	if run.Backend != "cuda" {
		return nil
	}
	ours := run.StepSeconds * float64(max(s.Layout.Ranks, 1))
	result.add(gpuSecondsKey, "Larmor's GPU-seconds per step", ours, "")
	if scale := bandwidthOverA100(run.Device); scale > 0 {
		result.add(scaledGPUSecondsKey, fmt.Sprintf("times %g, for this card's bandwidth", scale), scale*ours, "")
	}
	return nil
}

func againstDouble(ctx context.Context, s *Suite, d deck, result *Result) error {
	if err := nl03Published.compare(ctx, s, d, result); err != nil {
		return err
	}
	double, err := s.baseline(ctx, result)
	if double != nil {
		result.add("speedup", "faster than in double precision", double.StepSeconds/s.timed[d].StepSeconds, "times")
	}
	return err
}

func perPoint(ctx context.Context, s *Suite, d deck, result *Result) error {
	run, err := s.timeDeck(ctx, d, false, result)
	if err != nil {
		return err
	}
	result.add("point", "time per grid point and step", 1e9*run.StepSeconds/run.Points, "ns")
	base, err := s.baseline(ctx, result)
	if base != nil {
		result.add("pointOverNl03", "time per point, over nl03's", run.StepSeconds/run.Points/(base.StepSeconds/base.Points), "times")
	}
	return err
}

func saturatedFlux(ctx context.Context, s *Suite, d deck, result *Result) error {
	t, err := s.prepare(ctx, d.with(fmt.Sprint("RESTART_STEP=0 MAX_TIME=", itgLongTime)), s.Layout)
	if err != nil {
		return err
	}
	run, log, err := s.run(ctx, t)
	if err != nil {
		return err
	}
	result.addRun(run)
	end, flux := d.number("MAX_TIME"), log.meanEnergyFlux(itgSaturationTime, itgLongTime)
	result.add("earlyFlux", fmt.Sprintf("mean ion energy flux, %d < t <= %g", itgSaturationTime, end), log.meanEnergyFlux(itgSaturationTime, end), "gyroBohm")
	result.add("flux", fmt.Sprint("and up to t = ", itgLongTime), flux, "gyroBohm")
	result.compare("fluxDifference", "CGYRO's flux", flux, itgFlux, fluxTolerance)
	return nil
}

func anyDevice(s *Suite) Layout { return s.Layout }

func allCores(s *Suite) Layout {
	return Layout{Backend: v1.Backend_BACKEND_CPU, Ranks: 1, Threads: uint32(s.Cores)}
}

func tenfold(changes string, layoutOf func(*Suite) Layout) measurement {
	return func(ctx context.Context, s *Suite, d deck, result *Result) error {
		// The one that may not fit goes first.
		large, err := s.briefly(ctx, d.with(changes), layoutOf(s), false)
		if err != nil {
			return err
		}
		small, err := s.briefly(ctx, d, layoutOf(s), false)
		if err != nil {
			return err
		}
		result.Runs = []*Run{small, large}
		size := large.Points / small.Points
		result.add("size", "grid points", size, "times")
		result.add("nLogN", "N log N of them", size*math.Log(large.Points)/math.Log(small.Points), "times")
		result.add("timeGrowth", "time per step", large.StepSeconds/small.StepSeconds, "times")
		result.add("memoryGrowth", "peak memory", large.DeviceBytes/small.DeviceBytes, "times")
		return nil
	}
}

// costOfEvents times the same steps with and without the timing of phases and its events. The clock is
// that of the rows of output, which both runs have.
func costOfEvents(ctx context.Context, s *Suite, d deck, result *Result) error {
	const pairs, fewestRows = 3, 4
	with, err := s.prepare(ctx, d, s.Layout)
	if err != nil {
		return err
	}
	steps := with.stepsIn(s.Seconds)
	with.shorten(steps, min(with.outputEvery, steps/fewestRows))
	without := *with
	without.flags = []string{"--no-step-events"}

	var shares []float64
	for pair := range pairs * s.Repeats {
		var seconds [2]float64
		for _, which := range inTurn(pair) {
			run, log, err := s.run(ctx, []*trial{with, &without}[which])
			if err != nil {
				return err
			}
			if seconds[which] = log.secondsOfReports(); which == 0 {
				result.Runs = []*Run{run}
			}
		}
		shares = append(shares, 100*(1-seconds[1]/seconds[0]))
	}
	mean, deviation := stat.MeanStdDev(shares, nil)
	result.add("eventShare", "the events' share of the time", mean, "%")
	result.add("eventShareError", fmt.Sprintf("its standard error, from %d pairs of runs", len(shares)), stat.StdErr(deviation, float64(len(shares))), "%")
	return nil
}
