package notice_test

import (
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/notice"
)

var start = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func TestARefusedNoticeIsTriedForThreeDays(t *testing.T) {
	var h notice.History
	now, made := start, 0
	for attempt, due := h.Next(7); attempt > 0; attempt, due = h.Next(7) {
		if made++; made > 1 {
			now = due
		}
		claim := notice.Sending{EventID: 7, Attempt: attempt}
		h.Apply(fact.Entry{At: now, Fact: claim})
		h.Apply(fact.Entry{At: now, Fact: claim.Conclude(notice.Answer{Status: 500}, now)})
	}
	if hours := now.Sub(start).Hours(); made != notice.MaxAttempts || hours < 66 || hours > 72 {
		t.Errorf("%d attempts in %.0f hours", made, hours)
	}
	if attempt, _ := h.Next(8); attempt != 1 {
		t.Errorf("another event is at attempt %d", attempt)
	}
}

func TestAnAnswerDecidesWhatFollows(t *testing.T) {
	for _, c := range []struct {
		answer  notice.Answer
		outcome notice.Outcome
		delay   time.Duration
	}{
		{notice.Answer{Status: 204}, notice.Delivered, 0},
		{notice.Answer{Status: 410}, notice.Abandoned, 0},
		{notice.Answer{Status: 302}, notice.Retrying, 8 * time.Second},
		{notice.Answer{Error: "refused"}, notice.Retrying, 8 * time.Second},
		{notice.Answer{Status: 429, RetryAfter: time.Minute}, notice.Retrying, time.Minute},
		{notice.Answer{Status: 503, RetryAfter: 999 * time.Hour}, notice.Retrying, 4 * time.Hour},
	} {
		sent := notice.Sending{EventID: 1, Attempt: 3}.Conclude(c.answer, start)
		if sent.Outcome != c.outcome || max(sent.RetryAt.Sub(start), 0) != c.delay {
			t.Errorf("%+v gave %+v", c.answer, sent)
		}
	}
}

func TestAnAttemptWithNoOutcomeHoldsOthersOffUntilItMustHaveEnded(t *testing.T) {
	var h notice.History
	h.Apply(fact.Entry{At: start, Fact: notice.Sending{EventID: 1, Attempt: 1}})
	if attempt, due := h.Next(1); attempt != 2 || !due.After(start.Add(notice.Timeout)) {
		t.Errorf("attempt %d is due at %v", attempt, due)
	}
}
