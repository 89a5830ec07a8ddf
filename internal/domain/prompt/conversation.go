// Package prompt turns a run's facts into what its model is sent, and the
// model's replies into calls. It is pure, so every request follows from the log.
// The standing instructions are system.md. See Version before you change a word.
package prompt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// Conversation is a chain of runs as its model knows it. Its size does not grow with the number of steps, notes aside.
type Conversation struct {
	task string
	history

	// open are the calls of the last reply, and notices what has happened since. The next request takes both.
	open    []openCall
	notices []entry

	model       string
	credentials []run.CredentialName
	writes      writes
	script      script
	// paused is what the chain last paused for, and pending the action in progress.
	paused  *api.Need
	pending browser.Action
	// forwards says that a person has said yes to a request that waits in the gate.
	forwards bool
}

// openCall is a call and, once it is known, its result.
type openCall struct {
	run.Call
	// what names the call in the folded steps.
	what   string
	result *entry
}

// New is a conversation before its first fact.
func New() *Conversation { return &Conversation{} }

// Apply takes the next entry of the chain, oldest run first, with its seals open.
func (c *Conversation) Apply(e fact.Entry) {
	switch f := e.Fact.(type) {
	case run.Created:
		c.begin(f, e)
	case run.Started:
		c.forwarded(f)
		c.look(f.Answer)
	case run.ActionRequested:
		c.pending = f.Action
	case run.ActionFinished:
		c.finished(f)
	case run.WriteRecorded:
		c.writes.record(f.Write)
	case run.WriteSettled:
		c.settled(f)
	case run.CallRefused:
		c.answer(f.Call, failed("Not done: "+oneLine(f.Reason)+"."))
	case run.HandedOver:
		if f.Repair != nil {
			c.tell(repairRequest(f))
		} else {
			c.pin(c.script.handOver(f))
		}
	case run.ModelRequested:
		c.prepare(f)
	case run.ModelAnswered:
		c.hear(f)
	case run.Noted:
		c.answer(f.Call, entry{Message: chat.Message{Role: chat.User, Text: "Noted."}, keep: "Your note: " + f.Text})
	case run.CallsDropped:
		for _, id := range f.Calls {
			c.answer(id, failed("Not run: "+f.Reason+"."))
		}
	case run.Nudged:
		c.tell(f.Text)
	default:
		c.applyInterruption(f)
	}
}

// Request is what the model is sent for a call. It changes nothing, and is the
// same just before and just after that call's fact is applied.
func (c *Conversation) Request(next run.ModelRequested) chat.Request {
	ready := *c
	ready.entries = slices.Clone(c.entries)
	ready.prepare(next)
	return chat.Request{
		Model: next.Model, System: system, Tools: tools().list, MaxOutput: next.MaxOutput,
		Messages: ready.messages(c.task),
	}
}

// prepare closes the last turn. It is idempotent, and writes to no slice that a copy shares but entries.
func (c *Conversation) prepare(next run.ModelRequested) {
	if next.Model != c.model {
		c.model = next.Model
		c.forgetReasoning()
	}
	c.allow(next.Context)
	var fresh []entry
	for _, call := range c.open {
		fresh = append(fresh, call.closed(next.Vision))
	}
	fresh = append(fresh, c.notices...)
	if late := c.writes.news(); late != "" {
		fresh = append(fresh, said("Meanwhile:"+late))
	}
	if next.Credentials != nil && !slices.Equal(next.Credentials, c.credentials) {
		c.credentials = next.Credentials
		fresh = append(fresh, said(listCredentials(c.credentials)))
	}
	c.open, c.notices = nil, nil
	c.extend(fresh, next.Squeeze, c.standing)
}

// standing is what must still be known once the steps that told of it are folded away.
func (c *Conversation) standing() []string {
	var parts []string
	if len(c.credentials) > 0 {
		parts = append(parts, listCredentials(c.credentials))
	}
	return append(parts, c.writes.sent())
}

func (call openCall) closed(vision bool) entry {
	var result entry
	switch {
	case call.Problem != "":
		result = failed("Not run: " + call.Problem + ". Correct the call.")
	case call.result == nil:
		result = failed("Not run: the run was interrupted first.")
	default:
		result = *call.result
	}
	if result.Image != "" && !vision {
		result.Image, result.Text = "", result.Text+"\nPictures are not shown to you. Work from the page's text."
	}
	outcome, _, _ := strings.Cut(result.Text, "\n")
	result.Role, result.CallID, result.step = chat.Result, call.ID, clip(call.what+": "+outcome, longestStep)
	if page := result.view.page; page != nil {
		result.step += " At " + clip(oneLine(page.URL), longestStep)
	}
	return result
}

func (c *Conversation) hear(f run.ModelAnswered) {
	if f.Sealed == nil {
		return
	}
	reply := f.Sealed.Reply
	// Providers refuse a turn that is empty.
	if len(reply.Calls) > 0 || strings.TrimSpace(reply.Text) != "" {
		c.entries = append(c.entries, entry{Message: chat.Message{
			Role: chat.Assistant, Text: reply.Text, Calls: reply.Calls, Provider: reply.Provider, Echo: reply.Echo,
		}})
	}
	page := c.newestPage()
	for _, call := range f.Calls {
		c.open = append(c.open, openCall{Call: call, what: describe(call, page)})
	}
	if reply.Stop == chat.Cut && len(reply.Calls) == 0 {
		c.tell("Your reply reached its length limit. Think and write less before you call a tool.")
	}
}

// describe names a call by its control's label, which outlasts the id.
func describe(call run.Call, page *browser.Page) string {
	if call.Action == nil || page == nil {
		return oneLine(call.Tool)
	}
	return strings.TrimSpace(call.Tool + " " + labelOf(page, call.Action.ControlID()))
}

func (c *Conversation) finished(f run.ActionFinished) {
	switch {
	case f.Step > 0:
		c.script.record(f)
	case f.Call == "":
		c.look(f.Answer)
	default:
		result := outcome(f)
		result.Text += c.writes.news()
		reads := c.pending.Verb == browser.Snapshot
		result.view.asked = reads || c.pending.Verb.Spec().Opens
		result.view.partial = reads && (c.pending.Offset > 0 || c.pending.Focus != "" || c.pending.MaxChars > 0)
		c.answer(f.Call, result)
	}
}

// look shows a page that no call asked for.
func (c *Conversation) look(a browser.Answer) {
	switch {
	case a.Page != nil:
		c.notices = append(c.notices, entry{Message: chat.Message{Role: chat.User, Text: cmp.Or(oneLine(a.Error), "The browser shows:")}, view: view{page: a.Page, asked: true}})
	case a.Error != "":
		c.tell("The browser has no page to show: " + oneLine(a.Error))
	}
}

func (c *Conversation) answer(id string, result entry) {
	for i := range c.open {
		if call := &c.open[i]; call.ID == id && call.result == nil {
			call.result = &result
		}
	}
}

func (c *Conversation) tell(text string) { c.notices = append(c.notices, said(text)) }

// pin tells the model something that no compaction takes away.
func (c *Conversation) pin(text string) {
	c.notices = append(c.notices, entry{Message: chat.Message{Role: chat.User, Text: text}, keep: text})
}

func said(text string) entry { return entry{Message: chat.Message{Role: chat.User, Text: text}} }
func failed(text string) entry {
	return entry{Message: chat.Message{Role: chat.User, Text: text, Failed: true}}
}
