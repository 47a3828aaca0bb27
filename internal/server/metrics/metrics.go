// Package metrics describes the server to Prometheus. No label names a cluster or a user.
package metrics

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/tfguard/tfguard/internal/api"
	"github.com/tfguard/tfguard/internal/server/store"
)

// Metrics counts what one replica has done. Its gauges come from the database, and cover every replica.
type Metrics struct {
	registry       *prometheus.Registry
	ended          *prometheus.CounterVec
	refusals       prometheus.Counter
	wait           prometheus.Histogram
	work, requests *prometheus.HistogramVec
}

// New returns metrics with a registry of their own.
func New(s *store.Store) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), newGauges(s))
	with := promauto.With(registry)
	slow := prometheus.ExponentialBuckets(0.025, 3, 12) // to over an hour
	return &Metrics{
		registry: registry,
		ended: with.NewCounterVec(prometheus.CounterOpts{
			Name: "tfguard_runs_total", Help: "Runs that have ended.",
		}, []string{"operation", "status"}),
		refusals: with.NewCounter(prometheus.CounterOpts{
			Name: "tfguard_refusals_total", Help: "Runs that the guard refused.",
		}),
		wait: with.NewHistogram(prometheus.HistogramOpts{
			Name: "tfguard_run_wait_seconds", Help: "Time from accepting a run to its first start.", Buckets: slow,
		}),
		work: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "tfguard_run_duration_seconds",
			Help: "Time from a run's first start to its end, with any wait for approval.", Buckets: slow,
		}, []string{"operation"}),
		requests: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "tfguard_http_request_duration_seconds",
			Help: "Time to answer a request.", Buckets: prometheus.ExponentialBuckets(0.001, 5, 7),
		}, []string{"route", "code"}),
	}
}

// Handler serves the metrics, and leaves out the gauges if the database does not answer.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError})
}

// ObserveRequest counts one answered request.
func (m *Metrics) ObserveRequest(route string, status int, took time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Observe(took.Seconds())
}

// ObserveRun counts one change of a run's status.
func (m *Metrics) ObserveRun(before, after store.Run) {
	if before.StartedAt == nil && after.StartedAt != nil {
		m.wait.Observe(after.StartedAt.Sub(after.CreatedAt).Seconds())
	}
	if !after.Status.Ended() {
		return
	}
	m.ended.WithLabelValues(string(after.Operation), string(after.Status)).Inc()
	if after.Status == api.Refused {
		m.refusals.Inc()
	}
	if after.StartedAt != nil {
		m.work.WithLabelValues(string(after.Operation)).Observe(after.FinishedAt.Sub(*after.StartedAt).Seconds())
	}
}

// gauges are read from the database at each scrape.
type gauges struct {
	store                *store.Store
	queued, active, held *prometheus.Desc
}

func newGauges(s *store.Store) *gauges {
	return &gauges{
		store:  s,
		queued: prometheus.NewDesc("tfguard_queue_depth", "Runs that are queued.", nil, nil),
		active: prometheus.NewDesc("tfguard_runs_in_progress", "Runs that have started and not ended.",
			[]string{"status"}, nil),
		held: prometheus.NewDesc("tfguard_clusters_held", "Clusters that wait for an admin to recover them.",
			nil, nil),
	}
}

func (l *gauges) Describe(descs chan<- *prometheus.Desc) {
	descs <- l.queued
	descs <- l.active
	descs <- l.held
}

func (l *gauges) Collect(metrics chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	now, err := l.store.Load(ctx)
	if err != nil {
		metrics <- prometheus.NewInvalidMetric(l.queued, err)
		return
	}
	gauge := func(desc *prometheus.Desc, value int, labels ...string) {
		metrics <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value), labels...)
	}
	gauge(l.queued, now.Queued)
	gauge(l.active, now.Planning, string(api.Planning))
	gauge(l.active, now.AwaitingApproval, string(api.AwaitingApproval))
	gauge(l.active, now.Applying, string(api.Applying))
	gauge(l.held, now.HeldClusters)
}
