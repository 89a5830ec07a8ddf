// Package adopt_test uses the binary as newcomers and integrations do: from a
// shell, an MCP host and a webhook receiver.
package adopt_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/ramtrail/ramtrail/internal/cli/demoshop"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

var (
	server *rig.Server
	model  *standin.Model
	shop   = demoshop.NewShop()
	// site is the shop, with a few pages of the tests' own beside it.
	site string
)

func TestMain(m *testing.M) {
	rig.Main(func(t rig.T) int {
		pages := httptest.NewServer(routes())
		t.Cleanup(pages.Close)
		site, model = pages.URL, standin.Start(t)
		server = rig.Start(t, rig.Allow(site), model.Brain(standin.OpenAI))
		return m.Run()
	})
}

func routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", shop)
	for path, page := range map[string]string{
		"/hello": `<h1>Hello</h1><a href="/report">Report</a>`,
		"/login": `<label>Password <input type="password"></label>`,
		"/odd":   `<h1></h1><script>document.title = document.querySelector("h1").textContent = "a\x1b[2J\x9b\x07\u202eb"</script>`,
	} {
		mux.Handle(path, rig.Page(page))
	}
	mux.HandleFunc("/report", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/csv")
		w.Header().Set("Content-Disposition", `attachment; filename="tea & $(cake).csv"`)
		_, _ = io.WriteString(w, "tea,2\n")
	})
	return mux
}

// ordersTo counts the shop's orders to an address.
func ordersTo(address string) (n int) {
	for _, order := range shop.Orders() {
		if order.Address == address {
			n++
		}
	}
	return n
}

// askThenOrder is a model that asks for a person, and orders once it is continued.
func askThenOrder(address string) {
	model.Play(address, standin.Steps(standin.Tool("request_takeover", rig.M{"reason": "Please look."}), standin.Shopper(site, address)))
}

// client is the settings of someone who has an account's key and no data folder.
func client(account rig.Account) map[string]string {
	return map[string]string{"RAM_URL": account.URL, "RAM_API_KEY": account.Key}
}

func cli(t *testing.T, settings map[string]string, args ...string) rig.Output {
	t.Helper()
	return rig.Run(t, rig.Command(t, settings, args...))
}

// tool prepares another program than the binary, which is killed when the test ends.
func tool(t *testing.T, name string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 2*rig.Patience)
	t.Cleanup(cancel)
	return exec.CommandContext(ctx, name, args...)
}

// examples are the code blocks of a language in a page of the docs.
func examples(t *testing.T, page, language string) (blocks []string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(rig.Root(t), "docs", page))
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

func write(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
