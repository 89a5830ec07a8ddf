package core

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/projection"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// lookupLimit bounds the look-up of a webhook's host. One that cannot be resolved now may be later.
const lookupLimit = 2 * time.Second

// CreateRun queues a run. The same key and parameters give the same run for
// ever, even once the server would refuse them as new.
func (c *Core) CreateRun(ctx context.Context, who Caller, request api.RunRequest) (api.RunAnswer, error) {
	if err := first(who.May(Operate), mayRelax(who, request.Policy)); err != nil {
		return api.RunAnswer{}, err
	}
	request, err := checkRequest(request)
	if err != nil {
		return api.RunAnswer{}, err
	}
	id := run.ID(who.Account, request.IdempotencyKey)
	for {
		created, found, err := c.created(ctx, who, id)
		if err != nil {
			return api.RunAnswer{}, err
		} else if found {
			return c.duplicate(ctx, who, id, differences(created.Whole(), request))
		}
		answer, err := c.queue(ctx, who, id, request)
		if !errors.Is(err, eventlog.ErrConflict) {
			return answer, err
		}
	}
}

func (c *Core) queue(ctx context.Context, who Caller, id string, request api.RunRequest) (api.RunAnswer, error) {
	a, err := c.Account(ctx, who.Account)
	if err != nil {
		return api.RunAnswer{}, err
	}
	computer, err := computerOf(a, request.ComputerID)
	if err := first(err, c.admit(request.Runtime == api.Agent), c.checkWebhook(ctx, request.WebhookURL)); err != nil {
		return api.RunAnswer{}, err
	}
	s := eventlog.At(c.node.Log, streams.Run(who.Account, id), run.New(who.Account, id))
	commits, err := c.node.Log.Append(context.WithoutCancel(ctx), who.Actor(), s.Change(run.Create(request, computer.Pool)))
	if err != nil {
		return api.RunAnswer{}, err
	}
	s.Take(commits[0])
	return api.RunAnswer{Run: projection.View(s.State)}, nil
}

// admit returns why the installation can take no new run now, if it cannot.
func (c *Core) admit(needsBrain bool) error {
	if needsBrain && !c.hasBrain() {
		return fault.New(fault.BrainNotConfigured, "the agent runtime needs a model, and none is configured")
	}
	return c.node.Room()
}

func (c *Core) checkWebhook(ctx context.Context, address string) error {
	u, err := url.Parse(address)
	if err != nil || address == "" {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, lookupLimit)
	defer cancel()
	if err := c.dialer.Vet(ctx, u); fault.Is(err, fault.DestinationBlocked) {
		return fault.New(fault.DestinationBlocked, "webhook_url cannot be reached: %v", err)
	}
	return nil
}

// created is a run's first fact, with its seal open.
func (c *Core) created(ctx context.Context, who Caller, id string) (created run.Created, found bool, err error) {
	subject := streams.Run(who.Account, id)
	// Asking for the last commit is quick for a subject that has none, however long the stream.
	if _, found, err = c.node.Log.Last(ctx, subject); err != nil || !found {
		return created, false, err
	}
	record, _, err := c.node.Log.First(ctx, subject)
	if err != nil {
		return created, false, err
	}
	commit, err := c.node.Log.Decode(ctx, record)
	if err == nil && len(commit.Entries) > 0 {
		if created, found = commit.Entries[0].Fact.(run.Created); found {
			return created, true, nil
		}
	}
	// The run is erased or broken, and reading it says which.
	_, failure := c.row(ctx, who, Operate, id)
	return created, false, first(failure, err, fault.New(fault.HistoryBroken, "the first commit of run %s is gone", id))
}

// duplicate answers a request whose key has made a run before.
func (c *Core) duplicate(ctx context.Context, who Caller, id string, differing []string) (api.RunAnswer, error) {
	answer, err := c.Run(ctx, who, id, 0)
	if err == nil && len(differing) > 0 {
		return api.RunAnswer{}, fault.New(fault.IdempotencyConflict,
			"this idempotency_key made run %s, with another %s", id, strings.Join(differing, " and another "))
	}
	answer.Duplicate = true
	return answer, err
}

// differences names the fields in which two requests differ. The order of keys and a default that is spelt out do not count.
func differences(a, b api.RunRequest) []string {
	fields := func(r api.RunRequest) (fields map[string]any) {
		r.MaxCalls = cmp.Or(r.MaxCalls, api.DefaultMaxCalls)
		data, _ := json.Marshal(r) // it has been checked, or stored
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		_ = decoder.Decode(&fields)
		return fields
	}
	left, right := fields(a), fields(b)
	either := maps.Clone(left)
	maps.Copy(either, right)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(either)), func(name string) bool { return reflect.DeepEqual(left[name], right[name]) })
}

// mayRelax keeps a restricted key from the parts of a policy that let more through.
func mayRelax(who Caller, p api.Policy) error {
	if who.Restricted && (len(p.Authorize) > 0 || len(p.ReadRequests) > 0) {
		return fault.New(fault.Forbidden, "a restricted key may not direct a run that has policy.authorize or policy.read_requests")
	}
	return nil
}
