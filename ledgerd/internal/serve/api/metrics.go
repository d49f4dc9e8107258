package api

import (
	"context"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"kept/ledgerd/internal/serve/report"
)

// metrics reads the ledger at each scrape, so its figures survive a restart and agree across a fleet.
type metrics struct {
	registry *prometheus.Registry
	requests *prometheus.HistogramVec
	status   func(context.Context) (report.Status, error)
}

func newMetrics(status func(context.Context) (report.Status, error)) *metrics {
	m := &metrics{registry: prometheus.NewRegistry(), status: status}
	m.requests = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "kept_http_request_duration_seconds", Help: "Time to answer, by route and status.",
		Buckets: []float64{.001, .005, .025, .1, .3, 1, 5},
	}, []string{"route", "code"})
	m.registry.MustRegister(m, m.requests, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

func (m *metrics) count(route string, h http.HandlerFunc) http.Handler {
	return promhttp.InstrumentHandlerDuration(m.requests.MustCurryWith(prometheus.Labels{"route": route}), h)
}

// Describe says nothing, which lets Collect decide what there is.
func (m *metrics) Describe(chan<- *prometheus.Desc) {}

func (m *metrics) Collect(out chan<- prometheus.Metric) {
	const gauge, counter = prometheus.GaugeValue, prometheus.CounterValue
	emit := func(kind prometheus.ValueType, name, help string, value int64, labels prometheus.Labels) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("kept_"+name, help, nil, labels), kind, float64(value))
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	status, err := m.status(ctx)
	var writable int64
	if status.Healthy {
		writable = 1
	}
	emit(gauge, "store_writable", "1 while the ledger takes writes.", writable, nil)
	if err != nil {
		return
	}
	emit(counter, "ledger_entries_total", "Entries in the ledger.", status.Entries, nil)
	emit(gauge, "commitments_live", "Commitments that are owed.", int64(status.Live), nil)
	emit(gauge, "commitments_attention", "Live commitments that are gated, escalated or overdue.", int64(status.Attention), nil)
	emit(counter, "commitments_kept_after_wake_total", "Commitments fulfilled only after a wake-up.", int64(status.KeptAfterWake), nil)
	for state, n := range status.Closed {
		emit(counter, "commitments_closed_total", "Commitments that have ended.", int64(n), prometheus.Labels{"state": string(state)})
	}
	for verdict, n := range status.Verdicts {
		emit(counter, "verdicts_total", "Fulfilled commitments.", int64(n), prometheus.Labels{"verdict": string(verdict)})
	}
	for agent, spent := range status.Spent {
		of := prometheus.Labels{"agent": agent}
		emit(counter, "tokens_total", "Tokens that an agent has used.", spent.Tokens, of)
		emit(counter, "unpriced_tokens_total", "Those whose price the gateway does not know.", spent.Unpriced, of)
		emit(counter, "cost_microdollars_total", "The cost of the others.", spent.MicroUSD, of)
	}
	emit(gauge, "agents_held", "Agents whose budget holds their routines.", int64(len(status.Held)), nil)
	for _, r := range status.Outbox.Receivers {
		emit(gauge, "alerts_pending", "Alerts that a receiver has not taken.", r.Pending, prometheus.Labels{"receiver": r.Name})
	}
	for _, p := range status.Producers {
		gateway := prometheus.Labels{"gateway": p.Gateway}
		emit(gauge, "gateway_last_contact_timestamp_seconds", "When a gateway was last heard from.", p.LastContact.Unix(), gateway)
		emit(gauge, "gateway_backlog", "Events that wait in a gateway's spool.", int64(p.Backlog), gateway)
		emit(counter, "gateway_lost_events_total", "Events lost in recorder gaps.", int64(p.Lost), gateway)
	}
}
