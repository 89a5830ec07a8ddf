package eventlog

import (
	"context"
	"time"

	"github.com/ramtrail/ramtrail/streams"
)

// farBehind is how many facts make a consumer quicker than asking for each commit.
const farBehind = 200

// CatchUp is Refresh for a subject that may have many thousands of commits.
func (s *Subject[S]) CatchUp(ctx context.Context) error {
	newest, found, err := s.log.Last(ctx, s.Name)
	if err != nil || !found || newest.Seq <= s.Head.Seq {
		return err
	}
	last, err := s.log.Decode(ctx, newest)
	if err == nil && last.First > s.Head.Facts+farBehind {
		span := Span{Stream: streams.Parse(s.Name).Stream(), Subject: s.Name, After: s.Head.Seq}
		_, err = s.log.Scan(ctx, span, func(r Record, _ time.Time) error { return s.Offer(ctx, r) })
	}
	if err != nil {
		return err
	}
	return s.Offer(ctx, newest)
}
