package schedule

import (
	"cmp"
	"strings"
	"time"
	_ "time/tzdata" // a container may have no zone files

	cron "github.com/netresearch/go-cron"

	"github.com/ramtrail/ramtrail/internal/domain/check"
)

// Calendar is a cron expression in a time zone.
//
// When the clock goes forward, a time that is left out fires as the gap ends.
// When it goes back, a time that comes twice fires the first time. An expression
// for every hour keeps its rhythm through both.
type Calendar struct {
	// wall gives readings of a clock, written as times in UTC, where none is left out or repeated.
	wall *cron.SpecSchedule
	zone *time.Location
}

const everyHour = 1<<24 - 1

// Either day field may match, as in every crontab. 29 February can be eight years away.
var parser = cron.MustNewParser(cron.SecondOptional | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow |
	cron.Descriptor | cron.Extended | cron.DowOrDom).WithMaxSearchYears(9)

// ParseCalendar reads a cron expression, and the IANA name of its zone.
func ParseCalendar(expression, zone string) (Calendar, error) {
	if err := check.First(check.Line("cron", strings.Join(strings.Fields(expression), " "), 500), check.Text("time_zone", zone, 64)); err != nil {
		return Calendar{}, err
	}
	location, err := time.LoadLocation(cmp.Or(zone, "UTC"))
	if err != nil || zone == "Local" {
		return Calendar{}, check.Invalid("time_zone must be an IANA name such as Europe/Berlin or America/New_York, not %.64q", zone)
	}
	if strings.Contains(expression, "=") {
		return Calendar{}, check.Invalid("cron holds only the times: give its zone as time_zone")
	}
	if expression = strings.TrimSpace(expression); expression[0] == '@' {
		expression = strings.ToLower(expression)
	}
	parsed, err := parser.Parse(expression)
	wall, fixed := parsed.(*cron.SpecSchedule)
	if err != nil {
		return Calendar{}, check.Invalid(`cron must be minute, hour, day, month and weekday, as in "0 9 * * MON": %.200s`, err)
	} else if !fixed {
		return Calendar{}, check.Invalid(`cron must name times, as "*/15 * * * *" does, and not an interval`)
	}
	wall.Location = time.UTC
	if wall.Next(time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)).IsZero() {
		return Calendar{}, check.Invalid("cron %.100q names a day that never comes", expression)
	}
	return Calendar{wall, location}, nil
}

// Next is the first time after another, in the calendar's zone. It is zero if there is none.
func (c Calendar) Next(after time.Time) time.Time {
	hourly := c.wall.Hour&everyHour == everyHour
	// Each turn looks at one period in which the zone keeps its offset.
	for at := after.In(c.zone); ; {
		start, end := at.ZoneBounds()
		from := reading(at)
		if at.After(after) {
			from = from.Add(-time.Second)
		}
		if last := reading(start.Add(-time.Second)); !start.IsZero() && !hourly && (last.After(from) || at.After(after)) {
			// What the period before has shown does not fire again, and what the change left out is due.
			from = last
		}
		next := c.wall.Next(from)
		if next.IsZero() {
			return next
		}
		if next = at.Add(max(next.Sub(reading(at)), 0)); end.IsZero() || next.Before(end) {
			return next
		}
		at = end
	}
}

// reading is what a clock in the time's zone shows.
func reading(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// Upcoming lists the next times after another.
func (c Calendar) Upcoming(after time.Time, n int) []time.Time {
	times := make([]time.Time, 0, n)
	for at := c.Next(after); !at.IsZero() && len(times) < n; at = c.Next(at) {
		times = append(times, at)
	}
	return times
}
