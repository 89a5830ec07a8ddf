// Package schemas holds the OpenAPI documents that a gateway serves.
package schemas

import _ "embed"

// OpenAPI describes every route.
//
//go:embed openapi.json
var OpenAPI []byte

// BrowserOpenAPI describes the browser API, with its uploads and downloads.
//
//go:embed browser.openapi.json
var BrowserOpenAPI []byte
