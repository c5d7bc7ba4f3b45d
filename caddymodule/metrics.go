package caddymodule

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/resumegate/resumegate/gateway"
)

const (
	metricPrefix   = "caddy_mcp_"
	backlogTimeout = 2 * time.Second
)

type metrics struct {
	calls, refusals, conflicts *prometheus.CounterVec
	durations                  *prometheus.HistogramVec
}

func newMetrics(registry prometheus.Registerer, app *App) (*metrics, error) {
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return prometheus.NewCounterVec(prometheus.CounterOpts{Name: metricPrefix + name, Help: help}, append([]string{"gateway"}, labels...))
	}
	m := &metrics{
		calls:     counter("calls_total", "Tool calls, by tool and outcome.", "tool", "outcome"),
		refusals:  counter("refusals_total", "Requests turned away, by reason.", "reason"),
		conflicts: counter("conflicts_total", "Writes that met another write."),
		durations: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: metricPrefix + "call_duration_seconds", Help: "How long tool calls took, the upstream's time included.",
		}, []string{"gateway", "tool"}),
	}
	var errs []error
	for _, collector := range []prometheus.Collector{m.calls, m.refusals, m.conflicts, m.durations, backlog{app}} {
		errs = append(errs, registry.Register(collector))
	}
	return m, errors.Join(errs...)
}

// of returns the metrics of the gateway at a URL.
func (m *metrics) of(url string) gateway.Metrics {
	return &gatewayMetrics{metrics: m, url: url, conflict: m.conflicts.WithLabelValues(url)}
}

type gatewayMetrics struct {
	*metrics
	url      string
	conflict prometheus.Counter
	// series saves checking and hashing the labels on each call.
	series sync.Map
}

// series are those of one tool and outcome.
type series struct {
	calls    prometheus.Counter
	duration prometheus.Observer
}

func (g *gatewayMetrics) Call(tool, outcome string, took time.Duration) {
	found, known := g.series.Load([2]string{tool, outcome})
	if !known {
		found = series{g.calls.WithLabelValues(g.url, tool, outcome), g.durations.WithLabelValues(g.url, tool)}
		g.series.Store([2]string{tool, outcome}, found)
	}
	found.(series).calls.Inc()
	found.(series).duration.Observe(took.Seconds())
}

func (g *gatewayMetrics) Refusal(reason string) { g.refusals.WithLabelValues(g.url, reason).Inc() }
func (g *gatewayMetrics) Conflict()             { g.conflict.Inc() }

// backlog asks the store when it is scraped, since other nodes add to the outbox too.
type backlog struct{ app *App }

var backlogMetric = prometheus.NewDesc(metricPrefix+"webhook_backlog", "Webhook deliveries still to be made.", []string{"gateway"}, nil)

func (backlog) Describe(descriptions chan<- *prometheus.Desc) { descriptions <- backlogMetric }

func (b backlog) Collect(samples chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), backlogTimeout)
	defer cancel()
	for _, h := range b.app.handlers {
		// An error here would fail the whole scrape, Caddy's own metrics too.
		if count, err := h.gateway.Backlog(ctx); err == nil {
			samples <- prometheus.MustNewConstMetric(backlogMetric, prometheus.GaugeValue, float64(count), h.options.URL.String())
		}
	}
}
