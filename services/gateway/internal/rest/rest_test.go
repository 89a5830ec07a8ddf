package rest_test

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/schemas"
	"github.com/ramtrail/ramtrail/services/gateway/internal/rest"
)

func TestOpenAPIHasEveryRouteAndNoOther(t *testing.T) {
	var document struct{ Paths map[string]map[string]any }
	if err := json.Unmarshal(schemas.OpenAPI, &document); err != nil {
		t.Fatal(err)
	}
	var described, served []string
	for path, item := range document.Paths {
		for method := range item {
			if method != "parameters" {
				described = append(described, strings.ToUpper(method)+" "+regexp.MustCompile(`\{(\w+)\}`).ReplaceAllString(path, ":$1"))
			}
		}
	}
	for _, route := range rest.New(&node.Node{Metrics: prometheus.NewRegistry()}, rest.Doors{}).Routes() {
		// MCP's own specification describes the other methods of its route, and OAuth's routes.
		page := route.Path == "/" || strings.HasPrefix(route.Path, "/console") || route.Path == "/oauth/*" || route.Path == "/.well-known/*"
		if !page && (route.Path != "/mcp" || route.Method == http.MethodPost) {
			served = append(served, route.Method+" "+route.Path)
		}
	}
	slices.Sort(described)
	slices.Sort(served)
	if diff := cmp.Diff(described, served); diff != "" {
		t.Errorf("- is only in schemas/openapi, + is only served:\n%s", diff)
	}
}
