package v1

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
)

var (
	//go:embed system.md
	system string
	//go:embed tools.json
	toolsFile []byte
)

func tools() (list []chat.Tool) {
	var compact bytes.Buffer
	if err := errors.Join(json.Compact(&compact, toolsFile), json.Unmarshal(compact.Bytes(), &list)); err != nil {
		panic(err) // The file is embedded, and the package's test reads it.
	}
	return list
}
