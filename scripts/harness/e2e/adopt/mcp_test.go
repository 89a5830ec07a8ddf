package adopt_test

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

func TestTheTypeScriptSDKOrdersThroughAPause(t *testing.T) {
	t.Parallel()
	rig.InstallPackages(t, "host")
	for _, host := range []string{"http links", "http plain", "stdio links", "stdio plain"} {
		t.Run(host, func(t *testing.T) {
			account, address := server.NewAccount(t), rig.Unique("street")
			askThenOrder(address)
			command := tool(t, "node", slices.Concat([]string{"host/order.js"}, strings.Fields(host), []string{address})...)
			command.Env = append(os.Environ(), "RAM_URL="+server.URL, "RAM_API_KEY="+account.Key, "BINARY="+rig.Binary(t), "SITE="+site)
			if out := rig.Run(t, command).Want(t, 0); out.Stderr != "" || ordersTo(address) != 1 {
				t.Errorf("the shop took %d orders: %s", ordersTo(address), out)
			}
		})
	}
}

type bearer string

func (key bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(key))
	return rig.Transport.RoundTrip(r)
}

func overHTTP(c rig.Client) mcp.Transport {
	return &mcp.StreamableClientTransport{Endpoint: c.URL + "/mcp", HTTPClient: &http.Client{Transport: bearer(c.Key)}}
}

func connect(t *testing.T, transport mcp.Transport, options *mcp.ClientOptions) *mcp.ClientSession {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test-host"}, options).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

// use calls a tool, and returns the JSON of its first block and the blocks after it.
func use(t *testing.T, session *mcp.ClientSession, name string, arguments any) (rig.JSON, *mcp.CallToolResult) {
	t.Helper()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: arguments})
	if err != nil {
		t.Fatal(err)
	}
	answer, err := rig.ParseJSON([]byte(result.Content[0].(*mcp.TextContent).Text))
	if err != nil {
		t.Fatal(err)
	}
	return answer, result
}

func TestTheNewestRevisionIsOfferedAPauseAsALink(t *testing.T) {
	t.Parallel()
	account, address := server.NewAccount(t), rig.Unique("street")
	askThenOrder(address)
	id := account.StartRun(t, rig.M{"runtime": "agent", "prompt": address})
	account.AwaitStatus(t, id, "waiting_for_input")
	for name, transport := range map[string]mcp.Transport{
		"http": overHTTP(account.Client), "stdio": &mcp.CommandTransport{Command: rig.Command(t, client(account), "mcp")},
	} {
		var offered []string
		session := connect(t, transport, &mcp.ClientOptions{
			Capabilities: &mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapabilities{URL: &mcp.URLElicitationCapabilities{}}},
			ElicitationHandler: func(_ context.Context, r *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
				offered = append(offered, r.Params.URL)
				return &mcp.ElicitResult{Action: "accept"}, nil
			},
		})
		answer, _ := use(t, session, "run_get", rig.M{"run_id": id, "wait": 30})
		if revision := session.InitializeResult().ProtocolVersion; revision != "2026-07-28" || answer.Str("run.status") != "waiting_for_input" ||
			!slices.Equal(offered, []string{server.URL + "/console/runs/" + id + "/intervention"}) {
			t.Errorf("%s, revision %s: offered %v, and answered %s", name, revision, offered, answer)
		}
	}
	account.Post(t, "/api/runs/"+id+"/cancel", nil).OK(t)
}

func TestAHostSavesARecipeFindsItAndRunsIt(t *testing.T) {
	t.Parallel()
	account := server.NewAccount(t)
	session := connect(t, overHTTP(account.Client), nil)
	steps := []rig.M{{"action": "navigate", "url": site + "/teas/{{tea}}"}, {"action": "extract", "selector": "h1", "as": "heading"}}
	for range 2 {
		saved, _ := use(t, session, "recipe_save", rig.M{"name": "heading", "steps": steps, "variables": rig.M{"tea": "jasmine"}})
		rig.Equal(t, "the version", saved.Int("version"), 1)
	}
	listed, _ := use(t, session, "recipes_list", rig.M{})
	rig.Equal(t, "the list", listed.Str("recipes.0.name"), "heading")
	got, _ := use(t, session, "recipe_get", rig.M{"name": "heading@1"})
	rig.Equal(t, "the default", got.Str("variables.tea"), "jasmine")
	started, _ := use(t, session, "run_start", account.Request(rig.M{"runtime": "script", "recipe": "heading", "variables": rig.M{"tea": "assam"}}))
	rig.Equal(t, "what it read", account.AwaitStatus(t, started.Str("run.id"), "completed").Str("result.data.heading"), "Assam")
	_, missing := use(t, session, "recipe_get", rig.M{"name": "heading@2"})
	rig.Equal(t, "a version that is not there is an error", missing.IsError, true)
}

func TestAKeySeesOnlyItsTools(t *testing.T) {
	t.Parallel()
	account := server.NewAccount(t)
	list := func(key rig.Client) (names []string, text string) {
		listed, err := connect(t, overHTTP(key), nil).ListTools(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, tool := range listed.Tools {
			schema, _ := json.Marshal(tool.InputSchema)
			names, text = append(names, tool.Name), text+string(schema)
		}
		return names, text
	}
	observer, _ := account.NewKey(t, rig.M{"purpose": "task_observer"})
	if names, _ := list(observer); !slices.Equal(names, []string{"run_events", "run_get", "runs_list"}) {
		t.Errorf("an observer sees %v", names)
	}
	if _, err := connect(t, overHTTP(observer), nil).CallTool(t.Context(), &mcp.CallToolParams{Name: "computers_list"}); err == nil {
		t.Error("an observer listed the computers")
	}
	restricted, id := account.NewKey(t, rig.M{"purpose": "runner", "restricted": true})
	if names, schemas := list(restricted); len(names) != 30 || slices.Contains(names, "browser") || strings.Contains(schemas, `"authorize"`) {
		t.Errorf("a restricted key sees %d tools, %v, or the field authorize", len(names), names)
	}
	request := account.Request(rig.M{"runtime": "agent", "prompt": "Buy", "allow_mutations": true, "policy": rig.M{"authorize": []string{"purchase"}}})
	if answer, result := use(t, connect(t, overHTTP(restricted), nil), "run_start", request); !result.IsError || answer.Str("code") != "forbidden" {
		t.Errorf("a restricted key that authorises a purchase got %s", answer)
	}
	server.Admin.Delete(t, "/api/admin/keys/"+id).OK(t)
	restricted.Post(t, "/mcp", rig.M{}).WantError(t, 401, "unauthorized")
	server.Client("").Post(t, "/mcp", rig.M{}).WantError(t, 401, "unauthorized")
	server.Admin.Post(t, "/mcp", rig.M{}).WantError(t, 403, "forbidden")
}

func TestBadArgumentsAreNamed(t *testing.T) {
	t.Parallel()
	account := server.NewAccount(t)
	session := connect(t, overHTTP(account.Client), nil)
	for _, c := range []struct {
		tool      string
		arguments rig.M
		named     string
	}{
		{"run_start", account.Request(rig.M{"runtime": "agent", "prompt": "x", "policy": rig.M{"aprove_writes": true}}), "aprove_writes"},
		{"run_get", rig.M{}, "run_id"},
		{"run_get", rig.M{"run_id": "x", "wait": "long"}, "wait"},
		{"runs_list", rig.M{"limit": 0}, "limit"},
		{"artifact_get", nil, "artifact_id"},
		{"browser", rig.M{"action": "open", "url": site}, "request_id"},
		{"browser", rig.M{"action": "evaluate", "expression": "1"}, "evaluate"},
	} {
		answer, result := use(t, session, c.tool, c.arguments)
		if !result.IsError || answer.Str("code") != "invalid_request" || !strings.Contains(answer.Str("error"), c.named) {
			t.Errorf("%s %v gave %s", c.tool, c.arguments, answer)
		}
	}
	if runs := account.Get(t, "/api/runs").OK(t).List("runs"); len(runs) != 0 {
		t.Errorf("stored %v", runs)
	}
}

func TestPicturesAndFilesComeAsContent(t *testing.T) {
	t.Parallel()
	session := connect(t, overHTTP(server.NewAccount(t).Client), nil)
	opened, _ := use(t, session, "browser", rig.M{"action": "open", "url": site + "/hello", "request_id": "request-1"})
	id := opened.Str("page.session_id")
	defer use(t, session, "browser", rig.M{"action": "close", "session_id": id, "request_id": "request-3"})

	clicked, _ := use(t, session, "browser", rig.M{
		"action": "click", "page_id": opened.Str("page.page_id"), "target_id": opened.Str("page.controls.0.id"), "request_id": "request-2",
	})
	file, result := use(t, session, "artifact_get", rig.M{"artifact_id": clicked.Str("downloads.0.id")})
	if result.IsError || result.Content[1].(*mcp.EmbeddedResource).Resource.Text != "tea,2\n" || file.Int("size") != 6 {
		t.Errorf("the download of %s came as %s", clicked, file)
	}
	answer, result := use(t, session, "browser", rig.M{"action": "screenshot", "session_id": id})
	if result.IsError || answer.Has("screenshot") || http.DetectContentType(result.Content[1].(*mcp.ImageContent).Data) != "image/png" {
		t.Errorf("the screenshot came as %.300s", answer)
	}
}

func TestOlderRevisionsAreSpoken(t *testing.T) {
	t.Parallel()
	host := server.NewAccount(t).With("Accept", "application/json, text/event-stream")
	for _, revision := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"} {
		greeting := host.Post(t, "/mcp", rig.M{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": rig.M{
			"protocolVersion": revision, "capabilities": rig.M{}, "clientInfo": rig.M{"name": "old", "version": "1"},
		}}).OK(t)
		rig.Contains(t, string(greeting.Body), `"protocolVersion":"`+revision+`"`)
		// A session that another gateway opened is no obstacle.
		answer := host.With("Mcp-Protocol-Version", revision).With("Mcp-Session-Id", "elsewhere").
			Post(t, "/mcp", rig.M{"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": rig.M{"name": "computers_list"}}).OK(t)
		rig.Contains(t, string(answer.Body), "Test computer")
	}
}
