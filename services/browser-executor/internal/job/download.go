package job

import (
	"slices"

	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// withLastDownload gives an action the id of the file that browser.LastDownload stands for. Each
// verb may use a file once by that name, so a loop whose download has failed does not take the one before.
func (j *job) withLastDownload(a browser.Action) (browser.Action, error) {
	if !slices.Contains(a.Files(), browser.LastDownload) {
		return a, nil
	}
	switch last := j.session.Download; {
	case last.ID == "":
		return a, fault.New(fault.NotFound, "%s names no file: this session has downloaded none", browser.LastDownload)
	case slices.Contains(last.UsedBy, a.Verb) && a.Offset == 0:
		return a, fault.New(fault.NotFound, "%s names no new file: nothing was downloaded since the last %s", browser.LastDownload, a.Verb)
	}
	files := slices.Clone(a.Files())
	files[slices.Index(files, browser.LastDownload)] = j.session.Download.ID
	a.FileID, a.FileIDs = files[0], files
	return a, nil
}

// noteDownloads follows what browser.LastDownload stands for, once an action has been answered.
func (j *job) noteDownloads() {
	last, a := &j.session.Download, j.finished.Answer
	if a.ActionOK && slices.Contains(j.action.Files(), browser.LastDownload) {
		last.UsedBy = append(last.UsedBy, j.action.Verb)
	}
	if len(a.Downloads) > 0 {
		last.ID, last.UsedBy = a.Downloads[len(a.Downloads)-1].ID, nil
	}
}
