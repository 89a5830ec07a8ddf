package console

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/ramtrail/ramtrail/schemas"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

var _ = register(section{Title: "API", Path: "/api", Order: 290, Routes: []route{get("/api", core.Read, referencePage)}})

// document is as much of the OpenAPI document as the reference page shows.
type document struct {
	Tags       []struct{ Name, Description string }
	Paths      map[string]struct{ Get, Post, Put, Patch, Delete *operation }
	Components struct {
		Schemas    map[string]shape
		Parameters map[string]parameter
		Responses  map[string]body
	}
	// Operations are by their tag.
	Operations map[string][]*operation `json:"-"`
}

type operation struct {
	Method, Path, Summary, Description string
	Tags                               []string
	Parameters                         []parameter
	RequestBody                        body
	Responses                          map[string]body
}

type parameter struct {
	Ref                   string `json:"$ref"`
	Name, In, Description string
}

type body struct {
	Ref         string `json:"$ref"`
	Description string
	Content     map[string]struct{ Schema shape }
}

type shape struct {
	Ref         string `json:"$ref"`
	Description string
	Type        any
	Enum        []any
	Items       *shape
	AnyOf       []shape
	Properties  map[string]shape
	Required    []string
}

// Named is the component that a shape is, or is a list of.
func (s shape) Named() string {
	switch {
	case s.Items != nil:
		return s.Items.Named()
	case len(s.AnyOf) > 0:
		return s.AnyOf[0].Named()
	}
	_, name, _ := strings.Cut(s.Ref, "#/components/schemas/")
	return name
}

// Kind is a shape's type in words.
func (s shape) Kind() string {
	switch {
	case s.Ref != "":
		return s.Named()
	case s.Items != nil:
		return "list of " + s.Items.Kind()
	case len(s.AnyOf) > 0:
		var kinds []string
		for _, one := range s.AnyOf {
			kinds = append(kinds, one.Kind())
		}
		return strings.Join(kinds, " or ")
	case s.Type == nil, strings.Contains(fmt.Sprint(s.Type), "object array"):
		return "any JSON"
	}
	return strings.Join(strings.Fields(strings.Trim(fmt.Sprint(s.Type), "[]")), " or ")
}

var reference = sync.OnceValues(func() (d document, err error) {
	if err := json.Unmarshal(schemas.OpenAPI, &d); err != nil {
		return d, err
	}
	d.Operations = map[string][]*operation{}
	for _, route := range slices.Sorted(maps.Keys(d.Paths)) {
		item := d.Paths[route]
		for i, op := range []*operation{item.Get, item.Post, item.Put, item.Patch, item.Delete} {
			if op != nil {
				op.Method, op.Path = []string{"GET", "POST", "PUT", "PATCH", "DELETE"}[i], route
				d.resolve(op)
				d.Operations[op.Tags[0]] = append(d.Operations[op.Tags[0]], op)
			}
		}
	}
	return d, nil
})

func (d document) resolve(op *operation) {
	for i, p := range op.Parameters {
		if p.Ref != "" {
			op.Parameters[i] = d.Components.Parameters[path.Base(p.Ref)]
		}
	}
	for status, response := range op.Responses {
		if response.Ref != "" {
			op.Responses[status] = d.Components.Responses[path.Base(response.Ref)]
		}
	}
}

func referencePage(v *visit) error {
	d, err := reference()
	if err != nil {
		return err
	}
	computers, err := v.core.Computers(v.ctx, v.who)
	if err != nil {
		return err
	}
	page := struct {
		document
		BaseURL, ComputerID string
	}{d, v.core.PublicURL, "COMPUTER_ID"}
	if len(computers.Computers) > 0 {
		page.ComputerID = computers.Computers[0].ID
	}
	return v.show("reference", page)
}
