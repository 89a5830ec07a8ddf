package mcp

import (
	"encoding/json"
	"regexp"
)

// showsStructured matches the hosts that give their model structuredContent as text, in place of the content or beside it.
var showsStructured = regexp.MustCompile(`(?i)claude|visual studio|vs ?code|copilot|codex|openai|chatgpt|cursor`)

// attach adds what a content block carries to structuredContent too, since some hosts read nothing else. Bytes become base64.
func (c *call) attach(name string, value any) {
	if c.attached == nil {
		c.attached = map[string]any{}
	}
	c.attached[name] = value
}

// structured is a result's structuredContent, or nil. Base64 would flood a model and show it nothing, so a host
// that would hand it over gets none, and falls back on the content with its picture or file.
func (c *call) structured(answer json.RawMessage) any {
	var fields map[string]json.RawMessage
	if c.attached == nil || json.Unmarshal(answer, &fields) != nil {
		return answer
	}
	for name, value := range c.attached {
		if _, binary := value.([]byte); binary && showsStructured.MatchString(c.host()) {
			return nil
		}
		fields[name], _ = json.Marshal(value) // text or bytes
	}
	return fields
}

// host is what the caller says of itself. Without a session, an older revision has only the header.
func (c *call) host() (name string) {
	if info := c.ClientInfo(); info != nil {
		name = info.Name
	}
	if c.Extra != nil {
		name += " " + c.Extra.Header.Get("User-Agent")
	}
	return name
}
