package driver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/document"
)

// fileBytes is how much of a file one read gives, unless it asks for another amount.
const fileBytes = 12000

// readFile is a stored file and what it holds.
type readFile struct {
	id, name string
	document.Content
}

func (j *job) loadFile(ctx context.Context) (readFile, error) {
	if last := read(j.s, func() readFile { return j.s.downloads.read }); last.id == j.a.FileID && len(last.Text) > fileBytes {
		return last, nil
	}
	if j.hooks.File == nil {
		return readFile{}, fault.New(fault.InvalidRequest, "there are no files to read here")
	}
	file, err := j.hooks.File(j.a.FileID)
	if err != nil {
		return readFile{}, err
	}
	content, err := document.Read(ctx, file.Data, j.a.Offset)
	if err != nil {
		return readFile{}, about(fmt.Sprintf("the file %q", file.Name), err)
	}
	loaded := readFile{j.a.FileID, file.Name, content}
	j.s.update(func() { j.s.downloads.read = loaded })
	return loaded, nil
}

func (j *job) readFile(ctx context.Context) error {
	content, err := j.loadFile(ctx)
	if err != nil {
		return err
	}
	whole := j.s.Mask(content.Text)
	text := []rune(whole)
	from := min(j.a.Offset, len(text))
	to := min(from+min(cmp.Or(j.a.MaxChars, fileBytes), largestResult/4), len(text))
	if j.a.MaxChars == 0 {
		piece := string(text[from:to])
		to = from + utf8.RuneCountInString(strings.ToValidUTF8(piece[:min(len(piece), fileBytes)], ""))
	}
	read := &browser.FileText{Name: content.name, Format: content.Format, Text: string(text[from:to]), Length: len(text), NextOffset: content.NextPicture}
	if to < len(text) {
		read.NextOffset = to
	}
	j.result.Answer.File, j.result.Answer.Screenshot = read, content.Picture
	if j.a.As == "" {
		return nil
	}
	result, err := json.Marshal(whole)
	if err != nil {
		return err
	}
	return j.setResult(result)
}
