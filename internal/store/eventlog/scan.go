package eventlog

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"github.com/ramtrail/ramtrail/internal/store/natsclient"
)

// Scan visits the records that a span holds now, with the time at which each
// was stored, and checks nothing. It returns the stream's last sequence as it was at the start.
func (l *Log) Scan(ctx context.Context, span Span, visit func(Record, time.Time) error) (through uint64, err error) {
	return natsclient.Scan(ctx, l.js, natsclient.Span{Stream: span.Stream, Subject: span.Subject, After: span.After, Since: span.Since},
		func(m *natsclient.Message) error {
			return visit(newRecord(m.Subject, m.Sequence, m.Header, m.Data), m.Time)
		})
}

// Records returns what is left of a subject, which may hold wildcards, and checks nothing.
func (l *Log) Records(ctx context.Context, subject string) (records []Record, err error) {
	for after := uint64(0); ; {
		r, found, err := l.next(ctx, subject, after)
		if err != nil || !found {
			return records, err
		}
		records, after = append(records, r), r.Seq
	}
}

// Artifacts lists the ids of the screenshots and downloads that a commit's facts name.
func (e Envelope) Artifacts() (ids []string) {
	type file struct {
		ID string `json:"id"`
	}
	for _, f := range e.Facts {
		if !bytes.Contains(f.Data, []byte(`"artifacts":`)) && !bytes.Contains(f.Data, []byte(`"downloads":`)) {
			continue
		}
		var named struct {
			Artifacts []file `json:"artifacts"`
			Answer    struct {
				Downloads []file `json:"downloads"`
			} `json:"answer"`
		}
		_ = json.Unmarshal(f.Data, &named) // a fact of another shape names none
		for _, file := range append(named.Artifacts, named.Answer.Downloads...) {
			ids = append(ids, file.ID)
		}
	}
	return ids
}
