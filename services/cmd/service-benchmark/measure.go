package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"golang.org/x/sync/errgroup"

	v1 "larmor/services/gen/larmor/v1"
	rpc "larmor/services/gen/larmor/v1/larmorv1connect"
	"larmor/services/internal/job"
)

// measureResults times the first call of each kind on the long run.
func measureResults(ctx context.Context, served *service, longRun *v1.Job, times *timings) error {
	results, parent := served.results(), longRun.GetName()
	return errors.Join(
		timeCall(ctx, times, "flux history", results.GetFluxHistory, &v1.GetFluxHistoryRequest{Parent: parent}),
		timeCall(ctx, times, "summary of a window", results.GetRunSummary, &v1.GetRunSummaryRequest{Parent: parent, Window: &v1.TimeRange{Start: new(0.0)}}),
		timeCall(ctx, times, "flux spectra", results.GetFluxSpectra, &v1.GetFluxSpectraRequest{Parent: parent}),
		timeCall(ctx, times, "frequency history", results.GetFrequencyHistory, &v1.GetFrequencyHistoryRequest{Parent: parent}),
		timeCall(ctx, times, "field snapshot", results.GetFieldSnapshot, &v1.GetFieldSnapshotRequest{Parent: parent}),
		timeCall(ctx, times, "timings", results.GetTimings, &v1.GetTimingsRequest{Parent: parent}),
	)
}

// measureLoad times lists, gets and events, while a solver keeps a core busy.
func measureLoad(ctx context.Context, served *service, chosen settings, longRun *v1.Job, times *timings) error {
	live, err := served.jobs().SubmitJob(ctx, &v1.SubmitJobRequest{
		Deck: turbulence("PRINT_STEP=10\n"), Until: new(1e6), Resources: &v1.Resources{Backend: v1.Backend_BACKEND_CPU},
	})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// These never read. The long run's history fills every buffer on the way at once.
	for _, name := range []string{longRun.GetName(), live.GetName()} {
		if _, err := served.jobs().WatchJob(ctx, &v1.WatchJobRequest{Name: name}); err != nil {
			return err
		}
	}
	clients, ctx := errgroup.WithContext(ctx)
	end := time.Now().Add(chosen.duration)
	for range chosen.watchers {
		clients.Go(func() error { return watch(ctx, served.jobs(), live.GetName(), end, times) })
	}
	for seed := range uint64(chosen.readers) {
		clients.Go(func() error { return read(ctx, served.jobs(), rand.New(rand.NewPCG(seed, 0)), chosen.jobs, end, times) })
	}
	return clients.Wait()
}

// watch records each event's delay from the time that the solver wrote in it.
func watch(ctx context.Context, jobs rpc.JobServiceClient, name string, end time.Time, times *timings) error {
	stream, err := jobs.WatchJob(ctx, &v1.WatchJobRequest{Name: name, SkipHistory: true})
	if err != nil {
		return err
	}
	for stream.Receive() {
		for _, event := range stream.Msg().GetEvents() {
			times.add("event to watcher", time.Since(event.GetTime().AsTime()))
		}
		if time.Now().After(end) {
			return nil
		}
	}
	return errors.Join(errors.New("the watched job ended early"), stream.Err())
}

func read(ctx context.Context, jobs rpc.JobServiceClient, random *rand.Rand, stored int, end time.Time, times *timings) (err error) {
	list := func(name string, request *v1.ListJobsRequest) error {
		began := time.Now()
		defer func() { times.add("list, all of them", time.Since(began)) }()
		return timeCall(ctx, times, name, jobs.ListJobs, request)
	}
	pace := time.Tick(40 * time.Millisecond)
	for time.Sleep(time.Duration(random.IntN(40)) * time.Millisecond); err == nil && time.Now().Before(end); <-pace {
		switch random.IntN(10) {
		case 0, 1:
			err = list("list, first page", &v1.ListJobsRequest{})
		case 2:
			err = list("list, any page", &v1.ListJobsRequest{Skip: int32(random.IntN(stored))})
		case 3:
			err = list("list by state and owner", &v1.ListJobsRequest{Filter: fmt.Sprint("state = FAILED AND owner = user", random.IntN(20))})
		case 4:
			err = list("list by text", &v1.ListJobsRequest{Filter: fmt.Sprintf(`"scan %d of"`, random.IntN(stored/100+1))})
		default:
			err = timeCall(ctx, times, "get", jobs.GetJob, &v1.GetJobRequest{Name: job.Name(storedID(random.IntN(stored)))})
		}
	}
	return err
}
