package browser

// Version is the revision of the browser API that this release speaks.
const Version = "2.3.1"

// Health is the answer of GET /api/browser?health=1 while a browser is ready.
type Health struct {
	OK      bool   `json:"ok"`
	Ready   bool   `json:"ready"`
	Version string `json:"version"`
}
