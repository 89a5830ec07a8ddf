module github.com/ramtrail/ramtrail/scripts/harness

go 1.26.0

// The workspace supplies the product and its requirements.
require github.com/getkin/kin-openapi v0.153.0

require (
	github.com/go-openapi/jsonpointer v0.22.5 // indirect
	github.com/go-openapi/swag/jsonname v0.25.5 // indirect
)

ignore node_modules
