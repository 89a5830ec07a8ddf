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

func (j *job) readFile(ctx context.Context) error {
	if j.hooks.File == nil {
		return fault.New(fault.InvalidRequest, "there are no files to read here")
	}
	file, err := j.hooks.File(j.a.FileID)
	if err != nil {
		return err
	}
	content, err := document.Read(ctx, file.Data, j.a.Offset)
	if err != nil {
		return about(fmt.Sprintf("the file %q", file.Name), err)
	}
	whole := j.s.Mask(content.Text)
	text := []rune(whole)
	from := min(j.a.Offset, len(text))
	to := min(from+min(cmp.Or(j.a.MaxChars, fileBytes), largestResult/4), len(text))
	if j.a.MaxChars == 0 {
		piece := string(text[from:to])
		to = from + utf8.RuneCountInString(strings.ToValidUTF8(piece[:min(len(piece), fileBytes)], ""))
	}
	read := &browser.FileText{Name: file.Name, Format: content.Format, Text: string(text[from:to]), Length: len(text), NextOffset: content.NextPicture}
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
