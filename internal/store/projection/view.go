// Package projection derives the read model and the two feeds from the streams.
package projection

import (
	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// View is a run as clients see it. Its required action is ready as far as the
// run goes: whether the account has a credential, a connection or credits is asked at each read.
func View(r *run.Run) api.Run {
	v := api.Run{
		ID: r.ID, Status: r.Status(), Runtime: r.Request.Runtime, ComputerID: r.Request.ComputerID,
		IdempotencyKey: r.Request.IdempotencyKey, Prompt: r.Request.Prompt, StartURL: r.Request.StartURL,
		AllowMutations: r.Request.AllowMutations, CreatedAt: r.CreatedAt, UpdatedAt: r.UpdatedAt,
		PreviousRunID: optional(r.Previous), RootRunID: r.Root, ContinuedBy: optional(r.ContinuedBy),
		Metadata: r.Request.Metadata, Preparation: api.Preparation{State: r.Preparation}, Result: r.Result(),
		ControlledBy: r.Controller, Cancelling: r.Cancelling && !r.Ended(), Usage: r.Usage, LastEventID: r.LastEvent,
		Recipe: r.Request.Recipe, Model: r.Model(),
	}
	if r.Row != nil {
		v.BatchID, v.BatchRow = r.Row.Batch, r.Row.Number
	}
	if v.Status == api.Waiting {
		v.RequiredAction = &api.RequiredAction{Need: *r.Need, Ready: r.Continuable(true) == nil, Resume: api.ExplicitContinue}
		if r.Decision != nil {
			v.RequiredAction.Approved = &r.Decision.Approved
		}
	}
	return v
}

// Effect is a write as clients see it, given the event that last recorded it.
func Effect(w action.Write, runID string, event int) api.Effect {
	return api.Effect{
		At: w.At, Method: w.Method, URL: w.URL, BodySHA256: w.BodySHA256, State: string(w.State), Status: w.Status,
		Reason: w.Reason, SignIn: w.SignIn, RunID: runID, EventID: event, ApprovedBy: optional(w.ApprovedBy),
		ID: api.EffectID(runID, w.ID), Content: w.Content, Own: w.Own, Person: w.Person,
		InDoubt: w.State == action.Uncertain && (w.Holds() || !w.Own),
	}
}

func artifacts(f fact.Fact) []api.Artifact {
	switch f := f.(type) {
	case run.Started:
		return f.Artifacts
	case run.ActionFinished:
		return f.Artifacts
	case run.Closed:
		return f.Artifacts
	}
	return nil
}

func optional(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}
