package audit_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/internal/ops/audit"
)

type files map[string]string

func unzip(t *testing.T, data []byte) files {
	r, all := must(zip.NewReader(bytes.NewReader(data), int64(len(data))))(t), files{}
	for _, f := range r.File {
		all[f.Name] = string(must(fs.ReadFile(r, f.Name))(t))
	}
	return all
}

func (all files) zipped(t *testing.T) *zip.Reader {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for name, text := range all {
		must(must(w.Create(name))(t).Write([]byte(text)))(t)
	}
	check(t, w.Close())
	return must(zip.NewReader(bytes.NewReader(data.Bytes()), int64(data.Len())))(t)
}

func (all files) editManifest(t *testing.T, edit func(map[string]any)) {
	var manifest map[string]any
	check(t, json.Unmarshal([]byte(all["manifest.json"]), &manifest))
	edit(manifest)
	all["manifest.json"] = string(must(json.Marshal(manifest))(t))
}

func (all files) dropLine(holding string) {
	for line := range strings.Lines(all["commits.jsonl"]) {
		if strings.Contains(line, holding) {
			all["commits.jsonl"] = strings.Replace(all["commits.jsonl"], line, "", 1)
		}
	}
}

func TestABundleShowsEveryChange(t *testing.T) {
	h := newHistory(t)
	var bundle bytes.Buffer
	if sealed := must(must(h.auditor().Export(t.Context(), "run_2"))(t).WriteBundle(t.Context(), &bundle))(t); !sealed {
		t.Fatal("the bundle has no seal")
	}
	key, picture := h.auditor().Key(), "blobs/"+h.picture("run_2")
	unseal := func(m map[string]any) { delete(m, "seal") }
	for name, c := range map[string]struct {
		edit func(files)
		want string
	}{
		"none":         {func(files) {}, ""},
		"no seal":      {func(f files) { f.editManifest(t, unseal) }, ""},
		"a commit":     {func(f files) { f["commits.jsonl"] = strings.Replace(f["commits.jsonl"], "success", "failure", 1) }, "RUNS sequence 8 (ram.run.acc_a.run_2): its signature"},
		"a lost line":  {func(f files) { f.dropLine("browser.started") }, "ACTIONS sequence 6 (ram.action.default.acc_a.run_2): it does not follow"},
		"a cut tail":   {func(f files) { f.dropLine("browser.finished") }, `"commits.jsonl" was added, removed or changed`},
		"a screenshot": {func(f files) { f[picture] += "x" }, "RUNS sequence 6 (ram.run.acc_a.run_2): its file"},
		"the report":   {func(f files) { f["report.html"] += "x" }, `"report.html" was added, removed or changed`},
		"a new file":   {func(f files) { f["extra"] = "x" }, `"extra" was added`},
		"the manifest": {func(f files) { f.editManifest(t, func(m map[string]any) { m["run_id"] = "run_1" }) }, "manifest.json: its signature"},
		"a cut tail and no seal": {func(f files) {
			f.dropLine("run.completed")
			f.editManifest(t, unseal)
		}, "the run has no last event"},
	} {
		all := unzip(t, bundle.Bytes())
		c.edit(all)
		report := must(audit.VerifyBundle(t.Context(), all.zipped(t), key))(t)
		if report.OK != (c.want == "") || !strings.Contains(fmt.Sprint(report.Problems), c.want) || (report.OK && report.Sealed != (name == "none")) {
			t.Errorf("%s: want %q, got %+v", name, c.want, report)
		}
	}
}

func TestAReportKeepsTextAsText(t *testing.T) {
	var page strings.Builder
	check(t, must(newHistory(t).auditor().Export(t.Context(), "run_1"))(t).WriteReport(t.Context(), &page))
	if text := page.String(); strings.Contains(text, "<script") || !strings.Contains(text, "&lt;script&gt;") || !strings.Contains(text, `src="data:image/png;base64,`) {
		t.Errorf("got %.4000s", text)
	}
}
