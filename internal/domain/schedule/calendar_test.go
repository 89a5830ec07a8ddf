package schedule_test

import (
	"strings"
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/schedule"
)

func TestEachTimeComesOnceThroughBothChangesOfTheClock(t *testing.T) {
	for _, c := range []struct{ cron, zone, after, want string }{
		{"30 2 * * *", "America/New_York", "2026-03-07T03:00:00-05:00", "03-08T03:00-04:00 03-09T02:30-04:00"},
		{"0,30 2,3 * * *", "America/New_York", "2026-03-08T01:00:00-05:00", "03-08T03:00-04:00 03-08T03:30-04:00 03-09T02:00-04:00"},
		{"30 1 * * *", "America/New_York", "2026-11-01T00:00:00-04:00", "11-01T01:30-04:00 11-02T01:30-05:00"},
		{"30 1 * * *", "America/New_York", "2026-11-01T01:10:00-05:00", "11-02T01:30-05:00"},
		{"30 * * * *", "America/New_York", "2026-11-01T01:00:00-04:00", "11-01T01:30-04:00 11-01T01:30-05:00 11-01T02:30-05:00"},
		{"30 * * * *", "Europe/Berlin", "2026-03-29T01:00:00+01:00", "03-29T01:30+01:00 03-29T03:30+02:00"},
		{"15 2 * * *", "Australia/Lord_Howe", "2026-10-03T12:00:00+10:30", "10-04T02:30+11:00 10-05T02:15+11:00"},
		{"@Daily", "America/Santiago", "2026-09-05T12:00:00-04:00", "09-06T01:00-03:00 09-07T00:00-03:00"},
		{"0 9 13 * fri", "", "2026-04-09T00:00:00Z", "04-10T09:00Z 04-13T09:00Z 04-17T09:00Z"},
		{"0 9 * * 7", "UTC", "2026-04-09T00:00:00Z", "04-12T09:00Z"},
		{" 0  18\tL * * ", "Asia/Kathmandu", "2026-02-01T00:00:00Z", "02-28T18:00+05:45 03-31T18:00+05:45"},
	} {
		calendar, err := schedule.ParseCalendar(c.cron, c.zone)
		if err != nil {
			t.Fatal(err)
		}
		after, _ := time.Parse(time.RFC3339, c.after)
		var got []string
		for _, at := range calendar.Upcoming(after, len(strings.Fields(c.want))) {
			got = append(got, at.Format("01-02T15:04Z07:00"))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s in %s after %s: got %s, want %s", c.cron, c.zone, c.after, got, c.want)
		}
	}
}

func TestABadCalendarNamesItsCause(t *testing.T) {
	for cause, c := range map[string][2]string{
		"cron is required": {" ", ""}, "must be minute, hour": {"61 * * * *", ""}, "never comes": {"0 0 31 4 *", ""},
		"not an interval": {"@every 1h", ""}, "as time_zone": {"TZ=UTC 0 0 * * *", ""}, "IANA name": {"@daily", "Local"},
	} {
		if _, err := schedule.ParseCalendar(c[0], c[1]); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %s", c, err, cause)
		}
	}
}

func FuzzCalendar(f *testing.F) {
	f.Add("30 2 * * *", uint32(1_772_900_000))
	f.Add("*/7 0-3 1 L 3,11 SUN#1", uint32(1_793_500_000))
	f.Fuzz(func(t *testing.T, expression string, seconds uint32) {
		calendar, err := schedule.ParseCalendar(expression, "America/New_York")
		if after := time.Unix(int64(seconds), 5); err == nil {
			if next := calendar.Next(after); !next.IsZero() && !next.After(after) {
				t.Fatalf("%s follows %s", next, after)
			}
		}
	})
}
