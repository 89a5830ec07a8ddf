package api

import "time"

// Content is what a request carries, decoded and masked.
type Content struct {
	Method string `json:"method,omitempty"`
	// Address is the request's URL without its query, whose parameters are among the fields.
	Address string `json:"address,omitempty"`
	// Format is the body's: "form", "multipart", "json", "graphql", "text" or "binary". It is empty if there is no body.
	Format string  `json:"format,omitempty"`
	Fields []Field `json:"fields"`
	// Omitted counts the fields that there was no room to list.
	Omitted int `json:"omitted,omitempty"`
	// Digest is a keyed hash of the whole request but for its anti-forgery tokens.
	Digest string `json:"digest,omitempty"`
}

// Field is one value that a request carries.
type Field struct {
	// In is "query" or "body".
	In string `json:"in"`
	// Name is a path, such as items[0].sku, for a value inside JSON.
	Name  string `json:"name"`
	Value string `json:"value"`
	// File is set for an upload, and for a body that is not text. Value then describes it.
	File *FieldFile `json:"file,omitempty"`
	// Token marks an anti-forgery token, whose value is not shown and may change.
	Token bool `json:"token,omitempty"`
	// Digest is a keyed hash of a value that is masked or cut short.
	Digest string `json:"digest,omitempty"`
}

// FieldFile is a file inside a request.
type FieldFile struct {
	Name   string `json:"name,omitempty"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

// Difference is one way in which a request is not the one that was approved. An empty side was absent.
type Difference struct {
	Name string `json:"name"`
	Was  string `json:"was"`
	Now  string `json:"now"`
}

// Settlement is a person's word on a write whose outcome was uncertain.
type Settlement struct {
	Happened bool      `json:"happened"`
	By       string    `json:"by"`
	At       time.Time `json:"at"`
	Note     string    `json:"note,omitempty"`
}
