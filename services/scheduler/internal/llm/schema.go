package llm

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// withoutLargeBounds is a tool's schema without its large upper bounds, and in the same order. llama.cpp spells
// each out as a repetition in its grammar, which then fails to parse. A call is checked against the bounds anyway.
func withoutLargeBounds(schema json.RawMessage) json.RawMessage {
	const mostDigits = 2
	var out bytes.Buffer
	decoder, encoder := jsontext.NewDecoder(bytes.NewReader(schema)), jsontext.NewEncoder(&out)
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return schema
		}
		tokens := []jsontext.Token{token.Clone()}
		inside, position := decoder.StackIndex(decoder.StackDepth())
		isBound := inside == '{' && position%2 == 1 && slices.Contains([]string{"maxLength", "maxItems"}, tokens[0].String())
		if isBound && decoder.PeekKind() == '0' {
			bound, err := decoder.ReadToken()
			if err != nil {
				return schema
			}
			if tokens = append(tokens, bound); len(bound.String()) > mostDigits {
				continue
			}
		}
		for _, t := range tokens {
			if encoder.WriteToken(t) != nil {
				return schema
			}
		}
		if decoder.StackDepth() == 0 {
			return bytes.TrimSpace(out.Bytes())
		}
	}
}
