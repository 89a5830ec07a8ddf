package scheduler

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/domain/credit"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/prompt"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// brain is a worker's dealings with the model, and with the credits that pay for it.
type brain struct {
	conversation *prompt.Conversation
	account      *eventlog.Subject[*account.Account]
	// model and request are those of the call that was last reserved.
	model   *model
	request chat.Request
	// epoch is the last in which this worker owned the run.
	epoch int
	// settled says that the run is known to have no open reservation.
	settled bool
}

// reserve builds the next request, and sets its worst case aside.
func (w *worker) reserve(ctx context.Context) (outcome, error) {
	r := w.story.State
	m := w.models[r.Model()]
	if m == nil {
		return func(r *run.Run, _ run.World) []fact.Fact { return r.ModelUnknown() }, nil
	}
	if err := w.catchUp(ctx); err != nil {
		return nil, err
	}
	call := r.NextCall(m.Brain.Model, credentialNames(w.brain.account.State))
	call.Context, call.MaxOutput, call.Vision = m.Context, m.MaxOutput, m.Vision
	call.Wording = prompt.Version
	w.brain.model, w.brain.request = m, w.brain.conversation.Request(call)
	mostInput, mostOutput := w.brain.request.WorstCase()
	call.Reserved, call.SHA256 = m.Price(mostInput, 0, mostOutput), w.brain.request.Digest()
	w.brain.settled = false
	var covered bool
	var open []credit.Reservation
	setAside := func(l *credit.Ledger) (facts []fact.Fact) {
		open = l.Open
		facts, covered = l.Reserve(credit.Reservation{Run: r.ID, Epoch: r.Epoch, Attempt: call.Attempt, Amount: call.Reserved})
		return facts
	}
	err := w.decideCredits(ctx, setAside)
	if err == nil && !covered && len(open) > 0 {
		err = errors.Join(w.reclaim(ctx, open), w.decideCredits(ctx, setAside))
	}
	return func(r *run.Run, _ run.World) []fact.Fact { return r.Reserved(call, covered) }, err
}

// reclaim settles the reservations of runs that no scheduler will come back to.
// One that was ousted and then died leaves such a reservation.
func (w *worker) reclaim(ctx context.Context, open []credit.Reservation) error {
	account := w.story.State.Account
	for _, reservation := range open {
		other, err := eventlog.Load(ctx, w.Log.Public(), streams.Run(account, reservation.Run), run.New(account, reservation.Run))
		if r := other.State; err == nil && !r.Active() {
			err = w.decideCredits(ctx, func(l *credit.Ledger) []fact.Fact { return l.Settle(r.ID, reservation.Epoch, r.LastAnswer) })
		}
		if err != nil && !fault.Is(err, fault.HistoryBroken) {
			return err
		}
	}
	return nil
}

// settle charges the last call once its answer is in the log, or gives its reservation back.
func (w *worker) settle(ctx context.Context) error {
	r := w.story.State
	if w.brain.settled || w.brain.epoch == 0 || r.Request.Prompt == "" || (r.Asking() && r.Epoch == w.brain.epoch) {
		return nil
	}
	w.brain.settled = true
	return w.decideCredits(ctx, func(l *credit.Ledger) []fact.Fact { return l.Settle(r.ID, w.brain.epoch, r.LastAnswer) })
}

func (w *worker) decideCredits(ctx context.Context, decide func(*credit.Ledger) []fact.Fact) error {
	ledger, err := eventlog.LoadLast(ctx, w.Log, streams.Credit(w.story.State.Account), &credit.Ledger{})
	if err != nil {
		return err
	}
	return ledger.Decide(ctx, w.actor, func(l *credit.Ledger) ([]fact.Fact, error) { return decide(l), nil })
}

func (w *worker) ask(ctx context.Context) (outcome, error) {
	r, m := w.story.State, w.brain.model
	began := time.Now()
	reply, err := m.client.Ask(ctx, w.brain.request, func(ctx context.Context, id string) (string, []byte, error) {
		image, data, err := w.Blobs.Get(ctx, r.Account, id)
		return image.MediaType, data, err
	})
	if failure, ok := errors.AsType[*chat.Failure](err); ok && ctx.Err() == nil {
		w.metrics.callTime.WithLabelValues(string(failure.Kind)).Observe(time.Since(began).Seconds())
		w.logger.Warn("a model call failed", "model", m.Name, "kind", failure.Kind, "error", failure.Message)
		return func(r *run.Run, world run.World) []fact.Fact { return r.Unanswered(world, m.explain(*failure)) }, nil
	} else if err != nil {
		return nil, err
	}
	w.metrics.callTime.WithLabelValues("answered").Observe(time.Since(began).Seconds())
	calls, cost := prompt.ParseFor(reply, r.Run), m.Price(reply.Usage.InputTokens, reply.Usage.CachedTokens, reply.Usage.OutputTokens)
	return func(r *run.Run, _ run.World) []fact.Fact { return r.Answered(reply, calls, cost) }, nil
}

// catchUp brings the conversation and the account up to date.
func (w *worker) catchUp(ctx context.Context) error {
	r := w.story.State
	if w.brain.conversation == nil {
		earlier, err := w.before(ctx, r.Account, r.Previous)
		if err != nil {
			return err
		}
		r.unheard = append(earlier, r.unheard...)
		w.brain.conversation = prompt.New()
	}
	for _, e := range r.unheard {
		w.brain.conversation.Apply(e)
	}
	r.unheard = nil
	var err error
	w.brain.account, err = w.Accounts.Load(ctx, r.Account)
	return err
}

// before returns the facts of a run and of those that it continues, oldest first.
func (w *worker) before(ctx context.Context, accountID, id string) ([]fact.Entry, error) {
	var chain [][]fact.Entry
	for id != "" {
		earlier, err := eventlog.Load(ctx, w.Log, streams.Run(accountID, id), &story{Run: run.New(accountID, id)})
		if err != nil {
			return nil, err
		}
		chain, id = append(chain, earlier.State.unheard), earlier.State.Previous
	}
	slices.Reverse(chain)
	return slices.Concat(chain...), nil
}

func credentialNames(a *account.Account) []run.CredentialName {
	var names []run.CredentialName
	for _, c := range a.Credentials {
		names = append(names, run.CredentialName{Name: c.Name, Origin: c.Origin, TOTP: c.TOTP})
	}
	return names
}
