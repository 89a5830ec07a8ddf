package driver

import "testing"

func TestACardThatAPersonTypesStaysHidden(t *testing.T) {
	v := open(t, `<form method=post action=/echo><input name=n autocomplete=cc-number><input name=code placeholder=CVC><button>Go</button></form>`)
	v.picture(JPEG) // A person clicks what has been painted.
	v.personClicks(30, 18)
	for _, digit := range "4000 0566 5566 5556" {
		v.personPresses(string(digit), 0)
	}
	for _, key := range []string{"Tab", "8", "6", "4"} {
		v.personPresses(key, 0)
	}
	if fields := v.low(`{"action":"snapshot"}`).hides("0566 ").Answer.Elements; fields[0].Value != "••••••5556" || fields[1].Value != "••••••" {
		t.Errorf("the fields are %+v", fields)
	}
	v.personPresses("Enter", 0)
	v.low(`{"action":"wait","text":"got POST"}`).shows("n=••••••5556").shows("code=••••••").hides("0566+").hides("=864")
}
