package standin

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// Steps answers a part's first request with the first script, and so on. The last answers all that follow.
func Steps(steps ...Script) Script {
	return func(r *Request) Reply { return steps[min(r.N, len(steps))-1](r) }
}

// Always gives one reply, whatever it is sent.
func Always(reply Reply) Script { return func(*Request) Reply { return reply } }

// Tool calls a tool with these arguments.
func Tool(name string, arguments rig.M) Script { return Always(Do(name, arguments)) }

// On calls a tool with the id of the control that has a label, as the argument named key.
func On(tool, key, label string, more rig.M) Script {
	return func(r *Request) Reply {
		arguments := rig.M{key: r.ID(label)}
		if arguments[key] == "" {
			return missing(r, label)
		}
		for name, value := range more {
			arguments[name] = value
		}
		return Do(tool, arguments)
	}
}

// Click clicks the control with a label.
func Click(label string) Script { return On("click", "target_id", label, nil) }

// Credential fills the field with a label from a stored credential.
func Credential(label, name, part string) Script {
	return On("fill_credential", "field_id", label, rig.M{"name": name, "part": part})
}

// Fill fills a form from pairs of a label and a value. A value that is an option's label becomes that option's id.
func Fill(pairs ...any) Script {
	return func(r *Request) Reply {
		var fields []string
		for i := 0; i < len(pairs); i += 2 {
			label, value := fmt.Sprint(pairs[i]), pairs[i+1]
			if r.ID(label) == "" {
				return missing(r, label)
			}
			if text, _ := value.(string); text != "" && strings.HasPrefix(r.ID(text), "option-") {
				value = r.ID(text)
			}
			fields = append(fields, encode(r.ID(label))+":"+encode(value))
		}
		return Reply{Calls: []Call{{Tool: "fill_form", Arguments: `{"fields":{` + strings.Join(fields, ",") + "}}"}}}
	}
}

// Finish ends the run with success.
func Finish(summary string) Script {
	return Tool("finish", rig.M{"outcome": "success", "summary": summary})
}

// GiveUp ends the run with failure.
func GiveUp(summary string) Script {
	return Tool("finish", rig.M{"outcome": "failure", "summary": summary})
}

// Together puts the calls of several scripts in one reply.
func Together(scripts ...Script) Script {
	return func(r *Request) (reply Reply) {
		for _, script := range scripts {
			reply.Calls = append(reply.Calls, script(r).Calls...)
		}
		return reply
	}
}

// Hang answers nothing until the caller gives up.
func Hang(r *Request) Reply {
	<-r.Context.Done()
	return Reply{Broken: true}
}

// missing ends the run, so that the test which waits for it shows why.
func missing(r *Request, label string) Reply {
	return GiveUp(fmt.Sprintf("The stand-in found no control %q after: %.1500s", label, r.News()))(r)
}

var (
	receipt     = regexp.MustCompile(`Order \d+: .*`)
	orderButton = regexp.MustCompile(`(?m)^\[(button-\d+)\]`)
)

// Shopper does sites.AgentOrder. It goes by the page alone, so a request may be
// repeated. In a fresh browser it starts over, without a thought for what it has ordered.
func Shopper(shopURL, address string) Script {
	return func(r *Request) Reply {
		page := r.Page()
		switch {
		case strings.Contains(r.News(), "The browser was lost") && !strings.Contains(r.News(), "The browser shows"):
		case strings.Contains(page, `Title: "Thank you`):
			line := receipt.FindString(page)
			return Do("finish", rig.M{"outcome": "success", "summary": line, "data": rig.M{"receipt": line}})
		case r.ID("Street address") != "" && !strings.Contains(page, "value="+encode(address)):
			return Fill("Tins", "2", "Street address", address, "Delivery", "Express")(r)
		case r.ID("Street address") != "" && orderButton.MatchString(page):
			return Do("click", rig.M{"target_id": orderButton.FindStringSubmatch(page)[1]})
		case r.ID("Jasmine tea") != "":
			return Click("Jasmine tea")(r)
		}
		return Do("navigate", rig.M{"url": shopURL})
	}
}
