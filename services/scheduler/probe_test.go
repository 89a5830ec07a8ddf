package scheduler

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/internal/platform/settings"
)

func TestTheProbeFindsAnOllamaWhoseContextIsTooSmall(t *testing.T) {
	for window, want := range map[int64]string{4096: "OLLAMA_CONTEXT_LENGTH", 32768: "<nil>"} {
		ollama := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_, _ = fmt.Fprintf(w, `{"system_fingerprint": "fp_ollama", "usage": {"prompt_tokens": %d},
				"choices": [{"message": {"tool_calls": [{"function": {"name": "finish", "arguments": "{}"}}]}}]}`, min(r.ContentLength/4, window))
		}))
		brain := settings.Brain{URL: ollama.URL, Model: "m", Context: 24000, MaxOutput: 500, Timeout: time.Minute, Deadline: time.Hour}
		if got := fmt.Sprint(ProbeBrain(t.Context(), brain)); !strings.Contains(got, want) {
			t.Errorf("a context of %d gives %s", window, got)
		}
		ollama.Close()
	}
}
