package metrics

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"connectrpc.com/connect"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/timestamppb"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/job"
	"larmor/services/internal/rundir"
	"larmor/services/internal/store"
	"larmor/services/internal/timing/timingtest"
)

// service is a real store and its run directories.
type service struct {
	t      *testing.T
	folder string
	store  *store.Store
	*Metrics
}

func newService(t *testing.T) *service {
	s := &service{t: t, folder: t.TempDir()}
	var err error
	s.store, err = store.Open(t.Context(), s.folder)
	require.NoError(t, err)
	t.Cleanup(func() { s.store.Close() })
	s.restart()
	return s
}

func (s *service) restart() { s.Metrics = New(s.store, s.dirOf, slog.New(slog.DiscardHandler)) }

func (s *service) dirOf(id string) rundir.Dir { return rundir.Dir(filepath.Join(s.folder, id)) }

// add stores a job that has been launched so many times.
func (s *service) add(id string, state v1.JobState, launches int, events ...string) {
	require.NoError(s.t, s.store.Insert(s.t.Context(), &job.Record{Launch: job.Launch{Number: launches}, Job: &v1.Job{
		Id: id, State: state, CreateTime: timestamppb.Now(), Restarts: 1,
		Progress:   &v1.Progress{SimulatedTime: 7, Fraction: 0.5, RemainingSeconds: 9},
		Allocation: &v1.Allocation{Backend: v1.Backend_BACKEND_CUDA, Ranks: 4, ThreadsPerRank: 3, MemoryPerRankBytes: 100},
	}}, store.Request{}))
	require.NoError(s.t, os.MkdirAll(string(s.dirOf(id)), 0o700))
	timingtest.Append(s.t, s.dirOf(id), events...)
}

func (s *service) get() *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	s.Handler().ServeHTTP(response, httptest.NewRequestWithContext(s.t.Context(), http.MethodGet, "/metrics", nil))
	return response
}

// scrape returns the lines of the metrics whose names begin so.
func (s *service) scrape(prefix string) []string {
	response := s.get()
	require.Equal(s.t, http.StatusOK, response.Code, response.Body.String())
	return slices.DeleteFunc(strings.Split(response.Body.String(), "\n"), func(line string) bool { return !strings.HasPrefix(line, prefix) })
}

func TestJobSeries(t *testing.T) {
	s := newService(t)
	checkpoint := timingtest.Line(&v1.Event{Kind: &v1.Event_Checkpoint{Checkpoint: &v1.Checkpoint{Step: 4}}})
	s.add("a", job.Running, 2, timingtest.Started(2), timingtest.Steps(1, 6), checkpoint)
	require.Contains(t, s.scrape("larmor_job_"), `larmor_job_steps_total{job_id="a"} 6`)
	timingtest.Append(t, s.dirOf("a"), timingtest.Started(4), timingtest.Steps(5, 2))

	lines := s.scrape("larmor_job_")
	assert.Subset(t, lines, strings.Split(`larmor_job_state{job_id="a",state="running"} 1
larmor_job_info{backend="cuda",job_id="a",transport="staged"} 1
larmor_job_ranks{job_id="a"} 4
larmor_job_nodes{job_id="a"} 2
larmor_job_steps_total{job_id="a"} 8
larmor_job_step_duration_seconds_bucket{job_id="a",le="0.2"} 0
larmor_job_step_duration_seconds_bucket{job_id="a",le="0.5"} 1
larmor_job_step_duration_seconds_bucket{job_id="a",le="1"} 6
larmor_job_step_duration_seconds_bucket{job_id="a",le="2"} 8
larmor_job_step_duration_seconds_sum{job_id="a"} 8
larmor_job_last_step_duration_seconds{job_id="a"} 1
larmor_job_compute_seconds_total{job_id="a",phase="fields"} 4
larmor_job_compute_seconds_total{job_id="a",phase="shear"} 0
larmor_job_communication_seconds_total{job_id="a",phase="fields"} 2
larmor_job_busiest_rank_compute_seconds_total{job_id="a"} 9
larmor_job_compute_ratio{job_id="a"} 0.75
larmor_job_rank_imbalance_ratio{job_id="a"} 1.5
larmor_job_sent_bytes_total{communicator="toroidal",destination="on_node",job_id="a",operation="all_to_all"} 6400
larmor_job_sent_bytes_total{communicator="toroidal",destination="off_node",job_id="a",operation="all_to_all"} 3200
larmor_job_sent_per_rank_bytes_total{job_id="a"} 4200
larmor_job_sent_per_node_bytes_total{job_id="a"} 2800
larmor_job_peak_memory_bytes{job_id="a"} 1005
larmor_job_simulated_time{job_id="a"} 7
larmor_job_progress_ratio{job_id="a"} 0.5
larmor_job_remaining_seconds{job_id="a"} 9
larmor_job_last_event_timestamp_seconds{job_id="a"} 1.7e+09
larmor_job_setup_seconds_total{job_id="a"} 4
larmor_job_checkpoints_total{job_id="a"} 1
larmor_job_attempts_total{job_id="a"} 2
larmor_job_restarts_total{job_id="a"} 1`, "\n"))

	assert.Equal(t, lines, s.scrape("larmor_job_"), "a second scrape")
	s.restart()
	assert.Equal(t, lines, s.scrape("larmor_job_"), "a scrape after a restart")

	require.NoError(t, errors.Join(s.store.Delete(t.Context(), "a"), s.dirOf("a").Remove()))
	s.add("a", job.Running, 1, timingtest.Steps(1, 1))
	assert.Contains(t, s.scrape("larmor_job_"), `larmor_job_steps_total{job_id="a"} 1`, "another job of the same id")
}

func TestEventsCannotMakeUpLabels(t *testing.T) {
	s := newService(t)
	var events []string
	for i := range 50 {
		hostile := strings.NewReplacer(`"cuda"`, `"<%[1]d>"`, `"staged"`, `"<%[1]d>"`, `"linear"`, `"<%[1]d>"`, `"toroidal",`, `"<%[1]d>",`)
		events = append(events, fmt.Sprintf(hostile.Replace(timingtest.Started(2)+timingtest.Steps(1, 4)), i))
	}
	s.add("a", job.Running, 1, events...)
	lines := s.scrape("larmor_job_")
	assert.NotContains(t, strings.Join(lines, "\n"), "<")
	assert.Contains(t, lines, `larmor_job_compute_seconds_total{job_id="a",phase="other"} 50`)
	assert.Less(t, len(lines), 80)
}

func TestWhichJobsHaveSeries(t *testing.T) {
	s := newService(t)
	s.add("new", job.Queued, 0)
	s.add("never-ran", job.Cancelled, 0)
	s.add("killed", job.Queued, 1)
	s.add("done", job.Succeeded, 1)
	s.add("starting", job.Starting, 1)
	collector := &jobCollector{store: s.store, dirOf: s.dirOf}
	idsAfter := func(wait time.Duration) (ids []string) {
		collector.now = func() time.Time { return time.Now().Add(wait) }
		collector.Collect(make(chan prometheus.Metric, 80*maxJobs))
		for key := range collector.tallies {
			ids = append(ids, key.id)
		}
		return ids
	}
	assert.ElementsMatch(t, []string{"killed", "done", "starting"}, idsAfter(0))
	assert.Equal(t, []string{"starting"}, idsAfter(retention+time.Minute))

	assert.Subset(t, s.scrape("larmor_"), []string{
		`larmor_jobs{state="queued"} 2`, `larmor_jobs{state="failed"} 0`, `larmor_metrics_omitted_jobs 0`,
		`larmor_allocated_cores 12`, `larmor_allocated_gpus 4`, `larmor_allocated_memory_bytes 400`,
	})
	assert.NotEqual(t, []string{"larmor_queue_longest_wait_seconds 0"}, s.scrape("larmor_queue_"))

	for i := range maxJobs + 2 {
		s.add(fmt.Sprint("job", i), job.Running, 1)
	}
	states := s.scrape("larmor_job_state")
	assert.Len(t, states, maxJobs)
	assert.NotContains(t, strings.Join(states, ""), "succeeded")
	assert.Equal(t, []string{"larmor_metrics_omitted_jobs 3"}, s.scrape("larmor_metrics_"))
}

func TestScrapeFailsWithoutTheStore(t *testing.T) {
	s := newService(t)
	require.NoError(t, s.store.Close())
	assert.Equal(t, http.StatusInternalServerError, s.get().Code)
}

// call makes a call that is refused, one that is not, and a stream of two messages that is cancelled.
func (s *service) call() {
	type empty = emptypb.Empty
	ctx, options, mux := s.t.Context(), connect.WithInterceptors(s.Interceptor()), http.NewServeMux()
	answers := []error{connect.NewError(connect.CodeNotFound, errors.New("no")), nil}
	mux.Handle("/S/Get", connect.NewUnaryHandlerSimple("/S/Get", func(context.Context, *empty) (*empty, error) {
		defer func() { answers = answers[1:] }()
		return new(empty), answers[0]
	}, options))
	mux.Handle("/S/Watch", connect.NewServerStreamHandlerSimple("/S/Watch", func(_ context.Context, _ *empty, stream *connect.ServerStream[empty]) error {
		assert.Contains(s.t, s.get().Body.String(), `larmor_rpc_in_flight{method="S/Watch"} 1`)
		return errors.Join(stream.Send(new(empty)), stream.Send(new(empty)), context.Canceled)
	}, options))
	server := httptest.NewServer(mux)
	defer server.Close()
	for _, method := range []string{"Get", "Get", "MadeUp"} {
		_, _ = connect.NewClient[empty, empty](server.Client(), server.URL+"/S/"+method).CallUnary(ctx, connect.NewRequest(new(empty)))
	}
	stream, err := connect.NewClient[empty, empty](server.Client(), server.URL+"/S/Watch").CallServerStream(ctx, connect.NewRequest(new(empty)))
	require.NoError(s.t, err)
	defer stream.Close()
	for stream.Receive() {
		require.NoError(s.t, stream.Err())
	}
}

func TestRPCs(t *testing.T) {
	s := newService(t)
	s.call()
	assert.Equal(t, []string{
		`larmor_rpc_handled_total{code="canceled",method="S/Watch"} 1`,
		`larmor_rpc_handled_total{code="not_found",method="S/Get"} 1`,
		`larmor_rpc_handled_total{code="ok",method="S/Get"} 1`,
	}, s.scrape("larmor_rpc_handled"))
	assert.Subset(t, s.scrape("larmor_rpc_"), []string{
		`larmor_rpc_duration_seconds_count{method="S/Get"} 2`,
		`larmor_rpc_in_flight{method="S/Watch"} 0`,
		`larmor_rpc_stream_messages_total{method="S/Watch"} 2`,
	})
}

func TestDocumentationListsExactlyWhatIsExposed(t *testing.T) {
	page, err := os.ReadFile("../../../docs/metrics.md")
	require.NoError(t, err)
	var documented, exposed []string
	for _, row := range regexp.MustCompile("(?m)^\\| `(larmor_\\w+)` \\| (\\w+) \\|([^|]*)\\|").FindAllStringSubmatch(string(page), -1) {
		labels := regexp.MustCompile(`\w+`).FindAllString(row[3], -1)
		if strings.HasPrefix(row[1], "larmor_job_") {
			labels = append(labels, jobID)
		}
		slices.Sort(labels)
		documented = append(documented, fmt.Sprint(row[1], " ", row[2], labels))
	}

	s := newService(t)
	s.add("a", job.Running, 1, timingtest.Started(2), timingtest.Steps(1, 6))
	s.call()
	s.AddHealth(s.store.Ping, func() []string { return nil })
	families, err := s.registry.Gather()
	require.NoError(t, err)
	for _, family := range families {
		if name := family.GetName(); strings.HasPrefix(name, "go_") || strings.HasPrefix(name, "process_") {
			continue
		}
		var labels []string
		for _, label := range family.GetMetric()[0].GetLabel() {
			labels = append(labels, label.GetName())
		}
		exposed = append(exposed, fmt.Sprint(family.GetName(), " ", strings.ToLower(family.GetType().String()), labels))
		for _, metric := range family.GetMetric() {
			for _, label := range metric.GetLabel() {
				row := "(?m)^\\| `" + label.GetName() + "` \\|"
				if !slices.Contains([]string{jobID, "method", "code", "version"}, label.GetName()) {
					row += ".*`" + label.GetValue() + "`"
				}
				assert.True(t, regexp.MustCompile(row).Match(page), "docs/metrics.md lacks the label %v", label)
			}
		}
	}
	assert.ElementsMatch(t, documented, exposed)
}
