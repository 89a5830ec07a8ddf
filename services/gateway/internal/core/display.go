package core

import (
	"cmp"
	"strings"
	"time"
	_ "time/tzdata" // A container may have no zones of its own.

	"golang.org/x/text/language"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// checkDisplay spells a locale as browsers do, also one that was given as de_CH.UTF-8.
func checkDisplay(d api.Display) (api.Display, error) {
	if locale, _, _ := strings.Cut(strings.TrimSpace(d.Locale), "."); locale != "" {
		tag, err := language.Parse(locale)
		if base, _, _ := tag.Raw(); err != nil || base.String() == "und" || len(tag.Extensions()) > 0 {
			return d, invalid("locale must be a language tag such as de-CH")
		}
		d.Locale = tag.String()
	} else {
		d.Locale = ""
	}
	d.TimeZone = strings.TrimSpace(d.TimeZone)
	// A machine's folder of zones has more in it than the names that Chromium knows.
	_, err := time.LoadLocation(d.TimeZone)
	if zone := d.TimeZone; err != nil || zone == "Local" || zone == "Factory" || (zone != "" && (zone[0] < 'A' || zone[0] > 'Z')) {
		return d, invalid("time_zone must be a name such as Europe/Zurich, in that letter case")
	}
	return d, first(between("width", cmp.Or(d.Width, browser.MinViewport), browser.MinViewport, browser.MaxViewport),
		between("height", cmp.Or(d.Height, browser.MinViewport), browser.MinViewport, browser.MaxViewport))
}

// changeDisplay applies the parts of a change that are given.
func changeDisplay(d api.Display, change api.ComputerChange) (api.Display, error) {
	return checkDisplay(api.Display{
		Locale: or(change.Locale, d.Locale), TimeZone: or(change.TimeZone, d.TimeZone), Width: or(change.Width, d.Width), Height: or(change.Height, d.Height),
	})
}
