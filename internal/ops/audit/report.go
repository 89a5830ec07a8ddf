package audit

import (
	"context"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/pkg/api"
)

//go:embed report.html
var reportSource string

var reportPage = template.Must(template.New("report").Funcs(template.FuncMap{
	"stamp": func(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05 UTC") },
	"clock": func(t time.Time) string { return t.UTC().Format("15:04:05.000") },
	"text":  narrate.Readable,
}).Parse(reportSource))

// Who shortens an actor for people: a service goes without its boot id.
func Who(actor string) string {
	if service, isService := strings.CutPrefix(actor, "service:"); isService {
		actor, _, _ = strings.Cut(service, "/")
	}
	return actor
}

// reportView is what the page may ask for. Pictures are read one at a time, as it is written.
type reportView struct {
	*Export
	Key     PublicKey
	Commits int
	Picture func(api.Artifact) (template.URL, error)
}

// WriteReport writes one HTML page that needs no other file, runs no script and fetches nothing.
func (e *Export) WriteReport(ctx context.Context, w io.Writer) error {
	return reportPage.Execute(w, reportView{Export: e, Key: e.auditor.root, Commits: len(e.commits), Picture: func(a api.Artifact) (template.URL, error) {
		if a.Kind != "screenshot" {
			return "", nil
		}
		data, err := e.auditor.blob(ctx, e.Run().Account, a.ID)
		kind := http.DetectContentType(data)
		if err != nil || !strings.HasPrefix(kind, "image/") {
			return "", err
		}
		return template.URL("data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(data)), nil //nolint:gosec // a sniffed image type, and base64
	}})
}
