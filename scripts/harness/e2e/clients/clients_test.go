// Package clients_test builds the Python and TypeScript clients as packages, installs
// each outside the checkout, and has it take a run through an approval.
package clients_test

import (
	"bufio"
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/ramtrail/ramtrail/internal/cli/demoshop"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

func TestMain(m *testing.M) { rig.Main(func(rig.T) int { return m.Run() }) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// shell runs a script in a new folder that holds a copy of the tests' programs, with ROOT naming the checkout.
func shell(t *testing.T, script string) (folder string) {
	t.Helper()
	folder = t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS("testdata")))
	command := exec.CommandContext(t.Context(), "bash", "-euc", script)
	command.Dir, command.Env = folder, append(os.Environ(), "ROOT="+rig.Root(t))
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return folder
}

func TestPython(t *testing.T) {
	folder := shell(t, `"$ROOT/scripts/tools/python/install"
		python=$ROOT/bin/tools/python/bin/python
		cp -R "$ROOT/pkg/python" source
		"$python" -m pip wheel --quiet --no-index --no-build-isolation ./source
		rm -R source
		"$python" -m venv --without-pip venv
		"$python" -m pip --python venv/bin/python install --quiet --no-index ramtrail-*.whl
		test -e venv/lib/python*/site-packages/ramtrail/py.typed`)
	drive(t, folder, filepath.Join(folder, "venv/bin/python"), "drive.py")
}

func TestTypeScript(t *testing.T) {
	rig.InstallPackages(t, filepath.Join(rig.Root(t), "scripts/tools/js"))
	folder := shell(t, `tools=$ROOT/scripts/tools/js/node_modules
		PATH=$tools/.bin:$PATH
		cp -R "$ROOT/pkg/typescript" source
		npm pack --silent ./source
		rm -R source tsconfig.json
		echo '{}' >package.json
		npm install --offline --no-audit --no-fund ./ramtrail-*.tgz
		tsc --strict --skipLibCheck --target es2023 --module nodenext --types node --typeRoots "$tools/@types" drive.mts`)
	drive(t, folder, "node", "drive.mjs")
}

// losingFirstAnswers is a way to the gateway that loses the answer to the first request that starts a run, and to the first that starts a batch.
func losingFirstAnswers(t *testing.T, gateway string) string {
	target, err := url.Parse(gateway)
	must(t, err)
	var seen sync.Map
	proxy := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }, ErrorHandler: func(http.ResponseWriter, *http.Request, error) {}}
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if starts := r.URL.Path == "/api/runs" || r.URL.Path == "/api/batches"; starts && !bytes.Contains(body, []byte("dry_run")) {
			if _, again := seen.LoadOrStore(r.URL.Path, true); !again {
				proxy.ServeHTTP(httptest.NewRecorder(), r)
				panic(http.ErrAbortHandler)
			}
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	return front.URL
}

// webhook is a notice as it came, and the headers that it would have had long ago.
type webhook struct {
	Headers map[string]string `json:"headers"`
	Stale   map[string]string `json:"stale"`
	Body    string            `json:"body"`
}

func (w webhook) withStale(t *testing.T, secret string) webhook {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
	must(t, err)
	signer := hmac.New(sha256.New, key)
	signer.Write([]byte("old.1000." + w.Body))
	w.Stale = map[string]string{"webhook-id": "old", "webhook-timestamp": "1000", "webhook-signature": "v1," + base64.StdEncoding.EncodeToString(signer.Sum(nil))}
	return w
}

func drive(t *testing.T, folder, program, script string) {
	shop, model, notices := demoshop.NewShop(), standin.Start(t), make(chan webhook, 16)
	site := httptest.NewServer(shop)
	t.Cleanup(site.Close)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		notice := webhook{Headers: map[string]string{}, Body: string(body)}
		for name := range r.Header {
			notice.Headers[name] = r.Header.Get(name)
		}
		notices <- notice
	}))
	t.Cleanup(receiver.Close)
	account := rig.Start(t, rig.Allow(site.URL, receiver.URL), model.Brain(standin.OpenAI)).NewAccount(t)
	model.Play("", standin.Shopper(site.URL, "1 Tea Lane"))

	ctx, cancel := context.WithTimeout(t.Context(), 3*rig.Patience)
	defer cancel()
	command := exec.CommandContext(ctx, program, script)
	command.Dir, command.Stderr = folder, t.Output()
	command.Env = []string{
		"RAM_URL=" + losingFirstAnswers(t, account.URL), "RAM_API_KEY=" + account.Key,
		"SITE=" + site.URL, "HOOK=" + receiver.URL, "GOAL=Order tea to 1 Tea Lane", "NOWHERE=http://" + rig.FreeAddress(t),
	}
	input, err := command.StdinPipe()
	must(t, err)
	output, err := command.StdoutPipe()
	must(t, err)
	must(t, command.Start())

	line, err := bufio.NewReader(output).ReadString('\n')
	must(t, err)
	rig.Contains(t, line, "approve ", "/intervention")
	rig.Equal(t, "orders before the approval", len(shop.Orders()), 0)
	account.Console(t).Answer(t, strings.Fields(line)[1], "Approve")
	select {
	case notice := <-notices:
		must(t, json.NewEncoder(input).Encode(notice.withStale(t, account.Get(t, "/api/webhook-secret").OK(t).Str("secret"))))
	case <-ctx.Done():
	}
	must(t, input.Close())
	must(t, command.Wait())

	rig.Equal(t, "orders", len(shop.Orders()), 1)
	rig.Equal(t, "runs: the order, its continuation and two rows", len(account.Get(t, "/api/runs").OK(t).List("runs")), 4)
	rig.Equal(t, "batches", len(account.Get(t, "/api/batches").OK(t).List("batches")), 1)
}
