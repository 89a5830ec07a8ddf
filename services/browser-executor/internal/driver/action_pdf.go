package driver

import (
	"cmp"
	"context"
	"time"

	"github.com/ramtrail/ramtrail/pkg/fault"
)

// copyPatience is how long the copy of a page has to load its pictures and styles.
const copyPatience = 5 * time.Second

// savePDF prints the tab's page. One that shows a secret is printed from a copy without it.
func (j *job) savePDF(ctx context.Context) error {
	top, err := j.top(ctx)
	if err != nil {
		return err
	}
	if !j.showsSecret(ctx, top.world()) {
		return j.printTab(ctx, j.tab)
	}
	var html string
	if err := top.world().call(ctx, "frozenPage", nil, &html); err != nil {
		return err
	}
	return j.printCopy(ctx, html)
}

// showsSecret reports whether a print of the tab could show a secret. What cannot be read may show anything.
func (j *job) showsSecret(ctx context.Context, top *world) bool {
	if !top.tab.mayShowSecrets() {
		return false
	}
	for _, w := range append(top.tab.frameWorlds(), top) {
		var shown struct {
			Text   string
			Secret bool
		}
		if w.call(ctx, "printableText", nil, &shown) != nil || shown.Secret || j.s.Mask(shown.Text) != shown.Text {
			return true
		}
	}
	return false
}

func (j *job) printTab(ctx context.Context, t *tab) error {
	const a4Width, a4Height = 8.27, 11.69 // In inches. A page's own @page rule counts first.
	var pdf struct{ Data []byte }
	var target struct{ TargetInfo struct{ Title string } }
	err := cmp.Or(t.send(ctx, "Target.getTargetInfo", nil, &target),
		t.send(ctx, "Page.printToPDF", params{"printBackground": true, "preferCSSPageSize": true, "paperWidth": a4Width, "paperHeight": a4Height}, &pdf))
	if err != nil {
		return err
	}
	if limit := read(j.s, func() int64 { return j.s.options.MaxDownload }); int64(len(pdf.Data)) > limit {
		return fault.New(fault.TooLarge, "the page's PDF is over the limit of %d bytes", limit)
	}
	j.s.deliver(File{Name: fileName(cmp.Or(j.s.Mask(target.TargetInfo.Title), "page"), ".pdf"), Data: pdf.Data})
	return nil
}

// printCopy prints a document from its HTML, in a tab of its own in which no script runs.
func (j *job) printCopy(ctx context.Context, html string) error {
	if html == "" {
		return fault.New(fault.TooLarge, "the page is too large to be printed from a copy")
	}
	// The tab is not the caller's, so it does not count against the limit.
	j.s.update(func() { j.s.options.MaxTabs++ })
	defer j.s.update(func() { j.s.options.MaxTabs-- })
	t, err := j.s.openTab(ctx)
	if err != nil {
		return err
	}
	defer func() {
		_ = j.s.activate(ctx, j.tab) // A tab that has closed leaves its place to a neighbour.
		t.close()
	}()
	err = cmp.Or(t.send(ctx, "Emulation.setScriptExecutionDisabled", params{"value": true}, nil),
		t.send(ctx, "Page.setDocumentContent", params{"frameId": t.mainFrame, "html": j.s.Mask(html)}, nil))
	for until := time.Now().Add(copyPatience); err == nil && time.Now().Before(until); {
		var state evaluation
		if err = t.send(ctx, "Runtime.evaluate", params{"expression": "document.readyState"}, &state); string(state.Result.Value) == `"complete"` {
			break
		}
		err = cmp.Or(err, j.s.waitFor(ctx, firstRetry, func() bool { return false }))
	}
	if err != nil {
		return err
	}
	return j.printTab(ctx, t)
}
