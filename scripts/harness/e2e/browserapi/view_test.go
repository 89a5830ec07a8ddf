package browserapi_test

import (
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

func TestTheViewIsGivenOnlyOnRequestAndItsIDsLast(t *testing.T) {
	c := newCaller(t, server)
	plain := c.open(site.desk(t).path)
	rig.Equal(t, "a view that nobody asked for", plain.Has("page.view"), false)

	seen := c.do(agent("snapshot", rig.M{"page_id": plain.Str("page.page_id"), "view": true}))
	label := plain.Str("page.controls.0.label")
	field := standin.IDIn(seen.Str("page.view"), label)
	// The page id of the first view serves for both.
	for _, value := range []string{"Ana", "Bo"} {
		filled := c.do(agent("fill_form", rig.M{"page_id": seen.Str("page.page_id"), "view": true, "fields": rig.M{field: value}}))
		rig.Contains(t, filled.Str("page.view"), "["+field+`] "`+label+`" text value="`+value+`"`)
	}
}
