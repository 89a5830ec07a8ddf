package chromium

import (
	"encoding/json"

	"github.com/ramtrail/ramtrail/internal/platform/quickjson"
)

// All sessions share one Playwright driver, which would keep every page's console
// and the bodies of its latest requests. Nothing here asks for them, so it is spared
// them. It must still hear of requests: a popup's first one tells it of the popup's frame.

// noBodies has 1 for a request's body, since 0 means no limit there. Chromium
// sends a submitted form's body all the same, and readMessage clips it.
const noBodies = `{"maxTotalBufferSize":0,"maxResourceBufferSize":0,"maxPostDataSize":1}`

// spared are the events that are kept from Playwright.
var spared = []string{
	"Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Log.entryAdded",
	"Network.dataReceived", "Network.eventSourceMessageReceived", "Network.webSocketFrameSent", "Network.webSocketFrameReceived",
}

// amend returns what Chromium is sent for a command of Playwright's.
func amend(command []byte) []byte {
	var m message
	if quickjson.Unmarshal(command, &m) != nil || m.Method != "Network.enable" {
		return command
	}
	m.Params = json.RawMessage(noBodies)
	amended, _ := json.Marshal(m) // What was just read can be written.
	return amended
}
