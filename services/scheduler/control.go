package scheduler

import (
	"context"
	"encoding/json"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/platform/live"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
)

// lapse ends the control of a person whose viewer has fallen silent.
type lapse struct {
	person string
	timer  *time.Timer
	signs  *nats.Subscription
}

func (l *lapse) stop() {
	if l.person != "" {
		_ = l.signs.Unsubscribe()
		l.timer.Stop()
	}
	*l = lapse{}
}

// watchControl keeps the lapse running for whoever is in control.
func (w *worker) watchControl(ctx context.Context) error {
	r := w.story.State
	account, id, person, limit := r.Account, r.ID, r.Controller, w.Settings.Runs.ControlLapse
	if person == w.lapse.person {
		return nil
	}
	if w.lapse.stop(); person == "" {
		return nil
	}
	var timer *time.Timer
	armed := make(chan struct{})
	timer = time.AfterFunc(limit, func() {
		<-armed
		subject, err := eventlog.Load(ctx, w.Log.Public(), w.story.Name, run.New(account, id))
		if err == nil {
			err = subject.Decide(ctx, w.actor, func(r *run.Run) ([]fact.Fact, error) {
				return r.ReleaseControl(person, "it lapsed"), nil
			})
		}
		if err != nil && !w.Conn.IsClosed() {
			w.logger.Warn("control could not be ended", "error", err)
			timer.Reset(limit)
		}
	})
	close(armed)
	signs, err := w.Conn.Subscribe(live.Watchers(account, id), func(msg *nats.Msg) {
		var watch live.Watch
		if json.Unmarshal(msg.Data, &watch) == nil && watch.Person == person {
			timer.Reset(limit)
		}
	})
	if err != nil {
		timer.Stop()
		return err
	}
	w.lapse = lapse{person: person, timer: timer, signs: signs}
	return nil
}
