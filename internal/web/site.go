// Package web serves stored findings, as pages and as JSON. Nothing in a request becomes SQL.
package web

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"yarnscope/internal/model"
	"yarnscope/internal/store"
	"yarnscope/internal/telemetry"
)

// A Site answers for one store.
type Site struct {
	Store   *store.Store
	Monitor *telemetry.Monitor
}

// Handler serves the API, metrics and health.
func (s *Site) Handler() http.Handler {
	routes := http.NewServeMux()
	s.Monitor.Route(routes)
	routes.HandleFunc("GET /api/v1/findings", s.apiFindings)
	return routes
}

// find returns what a filter selects: by kind, and within a kind the latest first.
func (s *Site) find(ctx context.Context, f filter) ([]model.Finding, error) {
	findings, err := s.Store.Findings(ctx, store.FindingFilter{Cluster: f.cluster})
	findings = slices.DeleteFunc(findings, func(finding model.Finding) bool { return !f.selects(finding) })
	slices.SortStableFunc(findings, func(a, b model.Finding) int {
		return cmp.Compare(slices.Index(kinds, a.Kind), slices.Index(kinds, b.Kind))
	})
	return findings, err
}

// unreadable logs a failure of the store, and returns what a visitor is told of it.
func (s *Site) unreadable(err error) string {
	s.Monitor.Warn("could not answer a request", "error", err)
	return "The store cannot be read, so nothing is known. The log of serve says why."
}
