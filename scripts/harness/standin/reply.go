package standin

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// The usage that a reply reports unless it sets its own.
const (
	InputTokens  = 100
	OutputTokens = 10
)

// Reply is the model's turn or, with Status, the provider's error.
type Reply struct {
	Text, Thinking string
	Calls          []Call
	// Cut says that the reply reached its length limit, and Filtered that the provider stopped it.
	Cut, Filtered bool
	// Refusal is the explanation with which the model declines.
	Refusal string
	// Input and Output are its tokens, and Cached a part of the input. With NoUsage it reports none.
	Input, Cached, Output int
	NoUsage               bool
	// Broken drops the connection halfway.
	Broken bool

	Status int
	Header http.Header
	Error  rig.M
}

// Call is a tool call. Arguments are sent as they are, so they may be broken.
type Call struct{ ID, Tool, Arguments string }

// Do is a reply with one call.
func Do(tool string, arguments rig.M) Reply {
	if arguments == nil {
		arguments = rig.M{}
	}
	return Reply{Calls: []Call{{Tool: tool, Arguments: encode(arguments)}}}
}

// Refuse is an error, in the shape that both providers give it.
func Refuse(status int, kind, message string) Reply {
	return Reply{Status: status, Header: http.Header{}, Error: rig.M{"type": kind, "code": kind, "message": message}}
}

// event is one server-sent event.
type event struct{ name, data string }

func (reply Reply) write(w http.ResponseWriter, d dialect, r *Request) {
	maps.Copy(w.Header(), reply.Header)
	w.Header().Set("Content-Type", "application/json")
	if reply.Status != 0 {
		w.WriteHeader(reply.Status)
		fmt.Fprint(w, encode(rig.M{"type": "error", "error": reply.Error}))
		return
	}
	reply.complete()
	var body string
	if r.Stream {
		w.Header().Set("Content-Type", "text/event-stream")
		for _, e := range d.stream(r, reply) {
			if e.name != "" {
				body += "event: " + e.name + "\n"
			}
			body += "data: " + e.data + "\n\n"
		}
	} else {
		body = encode(d.whole(r, reply))
	}
	if !reply.Broken {
		fmt.Fprint(w, body)
		return
	}
	fmt.Fprint(w, body[:len(body)/2])
	_ = http.NewResponseController(w).Flush() // the connection is dropped either way
	panic(http.ErrAbortHandler)
}

func (reply *Reply) complete() {
	if reply.Input == 0 {
		reply.Input, reply.Output = InputTokens, OutputTokens
	}
	reply.Calls = slices.Clone(reply.Calls)
	for i := range reply.Calls {
		if reply.Calls[i].ID == "" {
			reply.Calls[i].ID = "call_" + rand.Text()[:12]
		}
	}
}

// stop picks a provider's word for why the reply ended.
func (reply Reply) stop(done, called, cut, filtered string) string {
	switch {
	case reply.Cut:
		return cut
	case reply.Filtered || reply.Refusal != "":
		return filtered
	case len(reply.Calls) > 0:
		return called
	}
	return done
}

// pieces splits a text as a stream does, in the middle of words and of JSON.
func pieces(text string) (all []string) {
	for piece := range slices.Chunk([]rune(text), max(7, len(text)/32)) {
		all = append(all, string(piece))
	}
	return all
}

func encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}
