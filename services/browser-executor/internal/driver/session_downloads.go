package driver

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/mxschmitt/playwright-go"

	"github.com/ramtrail/ramtrail/internal/platform/chromium"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver/devtools"
)

const (
	// mostDownloads bounds what a page can deliver between two results.
	mostDownloads   = 20
	longestFileName = 200
)

var errOversize = errors.New("the download is too large")

type download struct {
	pw   playwright.Download
	life context.Context
	stop context.CancelCauseFunc
}

// downloads are a session's files: those on their way, and those not yet handed to the caller.
type downloads struct {
	running []*download
	arrived []File
	// lost is why the last download that failed between actions did.
	lost *fault.Error
	// read is the file that was read last, since a long one is read piece by piece.
	read readFile
	output
}

func (t *tab) followDownloads(cdp *chromium.Channel) {
	s := t.s
	t.followOutput(cdp)
	// Playwright tells nothing of a download's size until it is whole.
	type progress struct {
		GUID, URL, State          string
		TotalBytes, ReceivedBytes float64
	}
	urls := map[string]string{}
	devtools.On(cdp, "Page.downloadWillBegin", func(e progress) { urls[e.GUID] = e.URL })
	devtools.On(cdp, "Page.downloadProgress", func(e progress) {
		s.stopOversize(urls[e.GUID], int64(max(e.TotalBytes, e.ReceivedBytes)))
		if e.State != "inProgress" {
			delete(urls, e.GUID)
		}
	})
}

func (s *Session) stopOversize(url string, size int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, d := range s.downloads.running {
		if d.pw.URL() == url && size > s.options.MaxDownload {
			d.stop(errOversize)
		}
	}
}

func (s *Session) downloadBegan(pw playwright.Download) {
	d := &download{pw: pw}
	d.life, d.stop = context.WithCancelCause(s.life)
	var crowded bool
	s.update(func() {
		s.activity.downloadBegan(d)
		crowded = len(s.downloads.running)+len(s.downloads.arrived) >= mostDownloads
		s.downloads.running = append(s.downloads.running, d)
	})
	go func() {
		defer d.stop(nil)
		name := s.show(pw.SuggestedFilename(), longestFileName)
		var data []byte
		problem := fault.New(fault.TooLarge, "the download %q was dropped: a page may deliver %d files at a time", name, mostDownloads)
		if !crowded {
			data, problem = s.receive(d, name)
		}
		if problem != nil {
			_ = pw.Cancel()
		}
		s.update(func() {
			s.downloads.running = slices.DeleteFunc(s.downloads.running, func(other *download) bool { return other == d })
			switch {
			case problem != nil && s.activity.open:
				s.activity.fail(problem)
			case problem != nil:
				s.downloads.lost = problem
			default:
				s.downloads.arrived = append(s.downloads.arrived, File{Name: name, Data: data})
			}
			s.activity.done(d)
		})
		_ = pw.Delete() // Closing the session deletes it in any case.
	}()
}

func (s *Session) receive(d *download, name string) ([]byte, *fault.Error) {
	limit := read(s, func() int64 { return s.options.MaxDownload })
	path, err := devtools.Fetch(s.life, d.life, d.pw.Path)
	if info, missing := os.Stat(path); errors.Is(err, errOversize) || (missing == nil && info.Size() > limit) {
		return nil, fault.New(fault.TooLarge, "the download %q is over the limit of %d bytes", name, limit)
	}
	var data []byte
	if err == nil {
		data, err = os.ReadFile(path) //nolint:gosec // The driver chose the path.
	}
	if err != nil {
		return nil, fault.New(fault.ActionFailed, "the download %q did not complete", name)
	}
	return data, nil
}

// takeDownloads hands over the files that have arrived, and names those that have not.
func (s *Session) takeDownloads() (files []File, arriving []string) {
	// A file that arrives between the two is in both, and never in neither.
	arriving = s.arriving()
	s.update(func() { files, s.downloads.arrived = s.downloads.arrived, nil })
	return files, arriving
}

func (s *Session) arriving() (names []string) {
	for _, d := range read(s, func() []*download { return slices.Clone(s.downloads.running) }) {
		names = append(names, s.show(d.pw.SuggestedFilename(), longestFileName))
	}
	return names
}
