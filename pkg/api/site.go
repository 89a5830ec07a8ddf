package api

// RequestRule picks out requests. In its patterns * stands for anything, and \* for a star.
type RequestRule struct {
	// URL is a pattern of the whole URL or of its path. The query counts only if the pattern has one.
	URL string `json:"url"`
	// Fields are patterns of values. The request must carry each, in its query or its body, and with no other value.
	Fields map[string]string `json:"fields,omitempty"`
	// Others, if given, are patterns of the only other names that the request may carry,
	// anti-forgery tokens and paging parameters aside.
	Others []string `json:"others,omitzero"`
}
