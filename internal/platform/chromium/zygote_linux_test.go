package chromium

import (
	"context"
	"errors"
	"os"
	"slices"
	"testing"
	"time"
)

func TestAChromiumWithoutItsZygoteCountsAsGone(t *testing.T) {
	p, err := Launch(t.Context(), Options{Executable: os.Getenv("RAM_CHROMIUM")})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	zygotes := zygotesUnder(p.PID())
	if len(zygotes) == 0 || slices.ContainsFunc(zygotes, hasEnded) {
		t.Fatalf("a new Chromium has the zygotes %v", zygotes)
	}
	if err := zygotes[len(zygotes)-1].Kill(); err != nil {
		t.Fatal(err)
	}
	life, cancel := context.WithTimeout(p.Life(), time.Minute)
	defer cancel()
	<-life.Done()
	if cause := context.Cause(life); !errors.Is(cause, errZygoteGone) {
		t.Errorf("its end is: %v", cause)
	}
}
