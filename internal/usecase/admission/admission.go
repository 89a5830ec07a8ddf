// Package admission turns a request into a queued run. The gateway calls it for
// a client, and the scheduler for the rows of a batch and the firings of a
// schedule. It authorises nobody: that is for whoever takes the request in.
package admission

import (
	"context"
	"net/url"
	"slices"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/check"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/platform/egress"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/presence"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// lookupLimit bounds the look-up of a webhook's host. One that cannot be resolved now may be later.
const lookupLimit = 2 * time.Second

// Admission admits the runs of every account.
type Admission struct {
	node   *node.Node
	dialer *egress.Dialer
}

// New makes the admission of a process.
func New(n *node.Node) (*Admission, error) {
	dialer, err := egress.New(n.Settings.Browser, n.Ports.Has)
	return &Admission{node: n, dialer: dialer}, err
}

// Admit returns the first fact of a run, if the account and the installation
// can take a request that has passed Check.
func (ad *Admission) Admit(ctx context.Context, a *account.Account, request api.RunRequest) (run.Created, error) {
	computer, err := Computer(a, request.ComputerID)
	if err := check.First(err, ad.Ready(request.Runtime == api.Agent), ad.checkModel(request.Model), ad.CheckWebhook(ctx, request.WebhookURL)); err != nil {
		return run.Created{}, err
	}
	return run.Create(request, computer.Pool), nil
}

// Queue commits a run's first fact. It returns eventlog.ErrConflict if the run exists.
func (ad *Admission) Queue(ctx context.Context, actor fact.Actor, accountID, id string, created run.Created) (*run.Run, error) {
	s := eventlog.At(ad.node.Log, streams.Run(accountID, id), run.New(accountID, id))
	commits, err := ad.node.Log.Append(context.WithoutCancel(ctx), actor, s.Change(created))
	if err != nil {
		return nil, err
	}
	s.Take(commits[0])
	return s.State, nil
}

// Ready returns why the installation can take no new run now, if it cannot.
func (ad *Admission) Ready(needsBrain bool) error {
	if needsBrain && !ad.HasBrain() {
		return fault.New(fault.BrainNotConfigured, "the agent runtime needs a model, and none is configured")
	}
	return ad.node.Room()
}

// HasBrain asks the schedulers, since they call the model. While none is up, this process's settings stand in.
func (ad *Admission) HasBrain() bool {
	schedulers := ad.node.Presence.Members(presence.Scheduler)
	if len(schedulers) == 0 {
		return ad.node.Settings.Brain.Configured()
	}
	return slices.ContainsFunc(schedulers, func(m presence.Member) bool { return m.Ready })
}

// CheckWebhook refuses an address that no notice could reach. An empty one passes.
func (ad *Admission) CheckWebhook(ctx context.Context, address string) error {
	u, err := url.Parse(address)
	if err != nil || address == "" {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, lookupLimit)
	defer cancel()
	if err := ad.dialer.Vet(ctx, u); fault.Is(err, fault.DestinationBlocked) {
		return fault.New(fault.DestinationBlocked, "webhook_url cannot be reached: %v", err)
	}
	return nil
}

// Computer finds the computer that a request names.
func Computer(a *account.Account, id string) (account.ComputerAdded, error) {
	added, ok := a.Computer(id)
	if !ok {
		return added, fault.New(fault.NotFound, "computer_id %.80q is not one of this account's computers", id).
			Advise("Use an id from GET /api/computers, not a label.")
	}
	return added, nil
}
