package adopt_test

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

func TestPicturesAndFilesReachAHostThatReadsStructuredContent(t *testing.T) {
	t.Parallel()
	account := server.NewAccount(t)
	session := connect(t, overHTTP(account.Client), nil)
	opened, _ := use(t, session, "browser", rig.M{"action": "open", "url": site + "/hello", "request_id": "request-1", "wait_for_previous": true})
	id := opened.Str("page.session_id")
	defer use(t, session, "browser", rig.M{"action": "close", "session_id": id, "request_id": "request-3"})
	clicked, _ := use(t, session, "browser", rig.M{
		"action": "click", "page_id": opened.Str("page.page_id"), "target_id": opened.Str("page.controls.0.id"), "request_id": "request-2",
	})
	_, file := use(t, session, "artifact_get", rig.M{"artifact_id": clicked.Str("downloads.0.id")})
	rig.Equal(t, "the file", rig.JSON{Value: file.StructuredContent}.Str("text"), "tea,2\n")
	_, shot := use(t, session, "browser", rig.M{"action": "screenshot", "session_id": id})
	picture, _ := base64.StdEncoding.DecodeString(rig.JSON{Value: shot.StructuredContent}.Str("screenshot"))
	rig.Equal(t, "the screenshot", http.DetectContentType(picture), "image/png")

	// A host that would give its model the base64 as text is left with the image alone.
	for _, transport := range []mcp.Transport{overHTTP(account.Client), &mcp.CommandTransport{Command: rig.Command(t, client(account), "mcp")}} {
		editor, err := mcp.NewClient(&mcp.Implementation{Name: "Visual Studio Code"}, nil).Connect(t.Context(), transport, nil)
		if err != nil {
			t.Fatal(err)
		}
		_, shot = use(t, editor, "browser", rig.M{"action": "screenshot", "session_id": id})
		if _, isImage := shot.Content[1].(*mcp.ImageContent); !isImage || shot.StructuredContent != nil {
			t.Errorf("%T: the result has structured content, or no image", transport)
		}
		_ = editor.Close()
	}
}

func TestTheBridgeWaitsForItsGateway(t *testing.T) {
	t.Parallel()
	folder, address := t.TempDir(), rig.FreeAddress(t)
	session := connect(t, &mcp.CommandTransport{Command: rig.Command(t, map[string]string{"RAM_DATA": folder}, "mcp")}, nil)
	rig.Contains(t, session.InitializeResult().Instructions, "run_start")
	early, result := use(t, session, "computers_list", nil)
	rig.Equal(t, "an error", result.IsError, true)
	rig.Contains(t, early.Str("error"), "ramtrail serve")

	unreached := connect(t, &mcp.CommandTransport{Command: rig.Command(t, map[string]string{"RAM_URL": "http://" + address, "RAM_API_KEY": "key"}, "mcp")}, nil)
	early, _ = use(t, unreached, "runs_list", nil)
	rig.Contains(t, early.Str("error"), address, "ramtrail serve")

	rig.Start(t, rig.Set("RAM_DATA", folder), rig.Set("RAM_SERVICES", "gateway,projector"))
	listed, _ := use(t, session, "computers_list", nil)
	rig.Equal(t, "computers", len(listed.List("computers")), 1)
	rig.Eventually(t, func() error { // The owner's key has one tool more than the bridge offered at first.
		_, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "browser"})
		return err
	})
}

func TestAStreamThatIsResumedAtItsEndSaysSo(t *testing.T) {
	t.Parallel()
	account := server.NewAccount(t)
	run := account.AwaitStatus(t, account.StartRun(t, rig.M{"runtime": "script", "steps": []rig.M{{"action": "snapshot"}}}), "completed")
	resume := func(after int) rig.Response {
		return account.With("Accept", "text/event-stream").With("Last-Event-ID", strconv.Itoa(after)).Get(t, "/api/runs/"+run.Str("id")+"/events")
	}
	rig.Contains(t, string(resume(run.Int("last_event_id")-1).Want(t, http.StatusOK).Body), "run.completed")
	resume(run.Int("last_event_id")).Want(t, http.StatusNoContent)
}

func TestAClientThatSendsAllOfAHugeBodyFirstReadsIts413(t *testing.T) {
	t.Parallel()
	account, body := server.NewAccount(t), bytes.Repeat([]byte(" "), 40<<20)
	for _, path := range []string{"/api/runs", "/api/browser", "/mcp"} {
		conn, err := net.Dial("tcp", strings.TrimPrefix(server.URL, "http://"))
		if err != nil {
			t.Fatal(err)
		}
		_, err = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: gateway\r\nAuthorization: Bearer %s\r\nContent-Type: application/json\r\n"+
			"Accept: application/json, text/event-stream\r\nContent-Length: %d\r\n\r\n%s", path, account.Key, len(body), body)
		status, _ := bufio.NewReader(conn).ReadString('\n')
		if _ = conn.Close(); err != nil || !strings.Contains(status, "413") {
			t.Errorf("%s: sending gave %v, and the answer began %q", path, err, status)
		}
	}
}
