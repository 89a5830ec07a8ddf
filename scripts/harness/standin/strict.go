package standin

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// Workspace is the id that the server "workspaces" wants in a header.
const Workspace = "wrkspc_standin"

var largeBound = regexp.MustCompile(`"maxLength":\s*\d{4}`)

// rules has what single providers refuse, each in its own words. The stand-in applies one under URL + "/" + name.
var rules = map[string]func(r *Request) string{
	"openai": func(r *Request) string {
		return when(r.API == "chat/completions" && len(r.Tools) > 0, "Function tools are not supported in /v1/chat/completions. Please use /v1/responses instead.")
	},
	"workspaces": func(r *Request) string {
		return when(r.Header.Get("Anthropic-Workspace-Id") != Workspace, "This key has several workspaces; send anthropic-workspace-id.")
	},
	"mistral": func(r *Request) string {
		for i, m := range r.Messages {
			if m.Role == "user" && i > 0 && r.Messages[i-1].Role == "tool" {
				return "Unexpected role 'user' after role 'tool'"
			} else if m.Role == "tool" && len(m.CallID) != len("123456789") {
				return "Tool call id was " + m.CallID + " but must be a-z, A-Z, 0-9, with a length of 9."
			}
		}
		return ""
	},
	"deepseek": func(r *Request) string {
		body, _ := rig.ParseJSON(r.Body) // it has been read once
		lacking := slices.ContainsFunc(body.List("messages"), func(m rig.JSON) bool {
			return m.Str("role") == "assistant" && !strings.HasPrefix(m.At("reasoning_content").String(), `"`)
		})
		return when(lacking, "The `reasoning_content` in the thinking mode must be passed back to the API.")
	},
	"llamacpp": func(r *Request) string {
		return when(largeBound.Match(r.Body), "Failed to initialize samplers: failed to parse grammar")
	},
}

func when(broken bool, complaint string) string {
	if broken {
		return complaint
	}
	return ""
}
