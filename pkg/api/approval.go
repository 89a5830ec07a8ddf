package api

import "time"

// ReasonUnexpectedWrite is the reason of an approval for a write that a step's sends do not list.
const ReasonUnexpectedWrite = "unexpected_write"

// PageSummary is what a page said as a control was operated. A yes is bound to it.
type PageSummary struct {
	URL     string `json:"url"`
	Heading string `json:"heading,omitempty"`
	// Amounts are the page's lines that state a sum of money.
	Amounts []string `json:"amounts,omitempty"`
}

// EarlierWrite is a write that has left already, and that the one to approve may repeat.
type EarlierWrite struct {
	At     time.Time `json:"at"`
	Method string    `json:"method"`
	URL    string    `json:"url"`
	// State is "answered" or "uncertain", and Status the site's HTTP status if it gave one.
	State  string `json:"state"`
	Status int    `json:"status,omitempty"`
	// Person is who sent it by hand, if anyone did.
	Person string `json:"person,omitempty"`
}
