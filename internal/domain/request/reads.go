package request

import (
	"regexp"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

// MaxTokens bounds one GraphQL document, and with it the parser's nesting.
const MaxTokens = 50_000

// graphQLMember matches the names that a GraphQL request has, alone or as an item of a batch.
var graphQLMember = regexp.MustCompile(`^(\[\d+\])?\.?(query$|operationName$|(?:variables|extensions)(?:$|[.\[]))`)

// Reads reports whether a request only reads by its own word: its method is a safe one and
// is not overridden, or it is GraphQL whose every operation is a query.
func (d *Decoded) Reads() bool {
	if d.override != "" && !safe(d.override) {
		return false
	}
	for _, f := range d.Fields {
		if f.Name == "_method" && !safe(f.Value) {
			return false
		}
		// Some servers take the document from the URL, whatever the method and the body.
		if f.In == InQuery && f.Name == "query" {
			if queries, parsed := onlyQueries(f.Value); !queries && (parsed || !safe(d.Method)) {
				return false
			}
		}
	}
	if safe(d.Method) && d.Format != GraphQL {
		return true
	}
	documents := d.documents()
	return (d.Method == "POST" || safe(d.Method)) && len(documents) > 0 && !slices.ContainsFunc(documents, func(document string) bool {
		queries, _ := onlyQueries(document)
		return !queries
	})
}

func safe(method string) bool {
	return slices.Contains([]string{"GET", "HEAD", "OPTIONS", "QUERY"}, strings.ToUpper(method))
}

// documents lists the GraphQL documents of a body that holds GraphQL requests and nothing else.
// A request with no document names a stored operation, which may be anything.
func (d *Decoded) documents() (documents []string) {
	requests := map[string]int{}
	for _, f := range d.Fields {
		if f.In != InBody {
			continue
		}
		name := graphQLMember.FindStringSubmatch(f.Name)
		if name == nil {
			return nil
		}
		count := requests[name[1]]
		if name[2] == "query" {
			if !strings.Contains(f.Value, "{") {
				return nil
			}
			count, documents = count+1, append(documents, f.Value)
		}
		requests[name[1]] = count
	}
	for _, count := range requests {
		if count != 1 {
			return nil
		}
	}
	return documents
}

func onlyQueries(document string) (queries, parsed bool) {
	// Parsers differ on whether a lone carriage return ends a comment.
	if strings.Count(document, "\r") != strings.Count(document, "\r\n") {
		return false, strings.Contains(document, "mutation")
	}
	tree, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: document}, MaxTokens)
	if err != nil || len(tree.Operations) == 0 {
		return false, false
	}
	return !slices.ContainsFunc(tree.Operations, func(o *ast.OperationDefinition) bool { return o.Operation != ast.Query }), true
}
