// Package metrics exposes the service's Prometheus metrics. docs/metrics.md documents each of them and
// their labels, and a test keeps the two in step.
package metrics

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"connectrpc.com/connect"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/job"
	"larmor/services/internal/rundir"
	"larmor/services/internal/version"
)

const (
	// collectTimeout is half of Prometheus's default time for a scrape.
	collectTimeout = 5 * time.Second
	maxScrapes     = 4
)

// Store is the stored jobs. Its methods are those of store.Store.
type Store interface {
	InStates(ctx context.Context, states []v1.JobState, since time.Time, limit int) ([]*job.Record, error)
	CountByState(ctx context.Context) (map[v1.JobState]int, error)
	OldestChange(ctx context.Context, state v1.JobState) (time.Time, error)
	CountScans(ctx context.Context) (total, running int, err error)
}

// Metrics is those of one service. It reads the jobs when it is scraped, so nothing need tell it of them.
type Metrics struct {
	registry *prometheus.Registry
	rpcs     *rpcMetrics
	log      *slog.Logger
}

// New returns the metrics of the jobs in a store. dirOf gives the run directory of a job's id.
func New(store Store, dirOf func(id string) rundir.Dir, log *slog.Logger) *Metrics {
	m := &Metrics{registry: prometheus.NewRegistry(), log: log}
	m.rpcs = newRPCMetrics(m.registry)
	m.registry.MustRegister(
		&jobCollector{store: store, dirOf: dirOf, log: log, now: time.Now},
		&queueCollector{store: store},
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name:        "larmor_build_info",
			Help:        "1, with Larmor's version.",
			ConstLabels: prometheus.Labels{"version": version.Number},
		}, func() float64 { return 1 }),
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	return m
}

// AddHealth adds whether the service is ready, and how many run folders are no job's.
func (m *Metrics) AddHealth(readiness func(context.Context) error, unrecorded func() []string) {
	m.registry.MustRegister(
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "larmor_ready", Help: "1 if the service is ready, and otherwise 0."}, func() float64 {
			ctx, cancel := context.WithTimeout(context.Background(), collectTimeout)
			defer cancel()
			if readiness(ctx) != nil {
				return 0
			}
			return 1
		}),
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "larmor_unrecorded_runs", Help: "Run folders that belong to no job."},
			func() float64 { return float64(len(unrecorded())) }),
	)
}

// Handler serves /metrics. A scrape fails if the store cannot be read.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{
		ErrorLog:            slog.NewLogLogger(m.log.Handler(), slog.LevelError),
		MaxRequestsInFlight: maxScrapes,
	})
}

// Interceptor counts calls and streams. Put it outermost, so that it sees those that others refuse.
func (m *Metrics) Interceptor() connect.Interceptor { return m.rpcs }

// descriptions declares the metrics of a collector.
type descriptions []*prometheus.Desc

// family is a metric whose values are read at each scrape.
type family struct {
	desc *prometheus.Desc
	kind prometheus.ValueType
}

func (d *descriptions) add(name, help string, labels ...string) *prometheus.Desc {
	desc := prometheus.NewDesc(name, help, labels, nil)
	*d = append(*d, desc)
	return desc
}

func (d *descriptions) gauge(name, help string, labels ...string) family {
	return family{d.add(name, help, labels...), prometheus.GaugeValue}
}

func (d *descriptions) counter(name, help string, labels ...string) family {
	return family{d.add(name, help, labels...), prometheus.CounterValue}
}

func (d *descriptions) describe(out chan<- *prometheus.Desc) {
	for _, desc := range *d {
		out <- desc
	}
}

func (f family) of(value float64, labels ...string) prometheus.Metric {
	return prometheus.MustNewConstMetric(f.desc, f.kind, value, labels...)
}
