package driver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"sync/atomic"

	"github.com/ramtrail/ramtrail/internal/platform/chromium"
	"github.com/ramtrail/ramtrail/internal/platform/quickjson"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver/devtools"
)

// Closed shadow roots that are declared inside each other come to light one level a round.
const mostRounds = 5

var lostContext = regexp.MustCompile(`(?i)context|navigated or closed|has been closed|not attached|session with given id|promise was collected`)

// world is our isolated world in one document. Its calls are in page/world.js.
type world struct {
	tab      *tab
	cdp      *chromium.Channel
	frame    string
	id       int
	uniqueID string
	// hung is set while a frame that failed to answer in time still has not.
	hung atomic.Bool
}

// evaluation is the protocol's account of running a script.
type evaluation struct {
	Result struct {
		Type, ObjectID      string
		Value               json.RawMessage
		DeepSerializedValue json.RawMessage
	}
	ExceptionDetails *struct {
		Text      string
		Exception struct {
			Description string
			Value       any
		}
	}
}

func (e evaluation) thrown() error {
	switch d := e.ExceptionDetails; {
	case d == nil:
		return nil
	case d.Exception.Description != "":
		return errors.New(d.Exception.Description)
	default:
		return fmt.Errorf("%s %v", d.Text, d.Exception.Value)
	}
}

// send gives a command about this document. It fails with errLeft as soon as
// the document is gone or its tab begins to navigate.
func (w *world) send(ctx context.Context, method string, p params, out any) error {
	t := w.tab
	err := devtools.Send(ctx, read(t.s, func() context.Context { return t.stay }), w.cdp, method, p, out)
	_, refused := errors.AsType[*chromium.ProtocolError](err)
	if (refused && lostContext.MatchString(err.Error())) || (errors.Is(err, chromium.ErrDetached) && w.cdp != t.cdp) {
		return errLeft
	}
	return err
}

func (w *world) run(ctx context.Context, p params) (evaluation, error) {
	var e evaluation
	if p["objectId"] == nil {
		p["uniqueContextId"] = w.uniqueID
	}
	if err := w.send(ctx, "Runtime.callFunctionOn", p, &e); err != nil {
		return evaluation{}, err
	}
	return e, e.thrown()
}

type reply struct {
	Value     json.RawMessage
	Refusal   *fault.Error
	Questions bool
}

func (w *world) exchange(ctx context.Context, name string, arg any) (reply, error) {
	encoded, err := json.Marshal(arg)
	if err != nil {
		return reply{}, err
	}
	e, err := w.run(ctx, params{
		"functionDeclaration": "(name, arg) => ramtrail.call(name, arg)",
		"arguments":           []any{params{"value": name}, params{"value": string(encoded)}},
		"awaitPromise":        true,
	})
	if err != nil {
		return reply{}, err
	}
	var text string
	if err := quickjson.Unmarshal(e.Result.Value, &text); err != nil {
		return reply{}, err
	}
	var r reply
	return r, quickjson.Unmarshal([]byte(text), &r)
}

func (r reply) decode(out any) error {
	if r.Refusal != nil {
		return fault.New(r.Refusal.Code, "%s", r.Refusal.Message)
	}
	if out == nil || r.Value == nil {
		return nil
	}
	return quickjson.Unmarshal(r.Value, out)
}

// call makes one call. A refusal comes back as a *fault.Error that lacks its subject.
func (w *world) call(ctx context.Context, name string, arg, out any) error {
	r, err := w.exchange(ctx, name, arg)
	if err != nil {
		return err
	}
	return r.decode(out)
}

// ask makes a call that only reads, and repeats it if the page held frames or
// closed shadow roots that the world did not know of.
func (w *world) ask(ctx context.Context, name string, arg, out any) error {
	for round := 1; ; round++ {
		r, err := w.exchange(ctx, name, arg)
		if err != nil {
			return err
		}
		if !r.Questions || round == mostRounds {
			return r.decode(out)
		}
		if news, err := w.answerQuestions(ctx); err != nil {
			return err
		} else if !news {
			return r.decode(out)
		}
	}
}

// answerQuestions tells the world what only the protocol can see of some
// elements, and reports whether any of it was news.
func (w *world) answerQuestions(ctx context.Context) (bool, error) {
	e, err := w.run(ctx, params{
		"functionDeclaration": "() => ramtrail.questions",
		"serializationOptions": params{
			"serialization": "deep", "maxDepth": 2,
			"additionalParameters": params{"maxNodeDepth": 0, "includeShadowTree": "none"},
		},
	})
	if err != nil {
		return false, err
	}
	var nodes struct {
		Value []struct {
			Value struct {
				FrameID    string
				ShadowRoot struct {
					Value struct {
						Mode          string
						BackendNodeID int
					}
				}
			}
		}
	}
	if err := quickjson.Unmarshal(e.Result.DeepSerializedValue, &nodes); err != nil {
		return false, err
	}
	news := false
	frames := make([]string, len(nodes.Value))
	for i, node := range nodes.Value {
		frames[i] = node.Value.FrameID
		root := node.Value.ShadowRoot.Value
		if root.Mode == "closed" {
			if err := w.adoptRoot(ctx, root.BackendNodeID); err != nil {
				return false, err
			}
		}
		news = news || frames[i] != "" || root.Mode == "closed"
	}
	return news, w.call(ctx, "learn", frames, nil)
}

func (w *world) adoptRoot(ctx context.Context, node int) error {
	var resolved struct{ Object struct{ ObjectID string } }
	if err := w.send(ctx, "DOM.resolveNode", params{"backendNodeId": node, "executionContextId": w.id}, &resolved); err != nil {
		return err
	}
	_, err := w.run(ctx, params{"functionDeclaration": "function () { ramtrail.adoptRoot(this) }", "objectId": resolved.Object.ObjectID})
	return err
}
