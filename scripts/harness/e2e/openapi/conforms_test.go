package openapi_test

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// The rig holds every test's traffic to the document. These exchanges show that it would notice a breach.
func TestTheRigNoticesWhatTheDocumentDoesNotAllow(t *testing.T) {
	const (
		computer = `{"id":"c","label":"Desk","pool":"default","state":"ready","availability":"available"}`
		failure  = `{"ok":false,"code":"not_found","error":"no such run","retry_note":"Check the id."}`
	)
	for _, c := range []struct {
		name, route, request string
		status               int
		answer               string
		allowed              bool
	}{
		{"a true answer", "GET /api/computers", "", 200, `{"computers":[` + computer + `]}`, true},
		{"a true error", "GET /api/runs/r", "", 404, failure, true},
		{"a null that may be", "GET /api/runs", "", 200, `{"runs":[],"next_before":null}`, true},
		{"a bad request that was refused", "POST /api/browser", `{"action":"fly"}`, 400, failure, true},
		{"a route that is missing", "GET /api/weather", "", 200, `{}`, false},
		{"a method that is missing", "PUT /api/computers", "", 200, `{}`, false},
		{"a status that is missing", "GET /api/computers", "", 202, `{"computers":[]}`, false},
		{"a null for a list", "GET /api/computers", "", 200, `{"computers":null}`, false},
		{"a missing field", "GET /api/computers", "", 200, `{"computers":[{"id":"c"}]}`, false},
		{"a value off its list", "GET /api/computers", "", 200, `{"computers":[` + strings.Replace(computer, `"available"`, `"asleep"`, 1) + `]}`, false},
		{"an error of another shape", "POST /api/browser", `{"action":"tabs"}`, 409, `{"ok":false}`, false},
		{"a bad body that was accepted", "POST /api/browser", `{"action":"fly"}`, 200, `{"ok":true}`, false},
		{"a bad query that was accepted", "GET /api/runs?limit=0", "", 200, `{"runs":[],"next_before":null}`, false},
	} {
		method, path, _ := strings.Cut(c.route, " ")
		request, _ := http.NewRequestWithContext(t.Context(), method, path, strings.NewReader(c.request))
		request.Header.Set("Content-Type", "application/json")
		answer := &http.Response{StatusCode: c.status, Header: request.Header, Body: io.NopCloser(strings.NewReader(c.answer))}
		if err := rig.Conforms(request, answer); (c.allowed && err != nil) || (!c.allowed && !errors.Is(err, rig.ErrUndocumented)) {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}
