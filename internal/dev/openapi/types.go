package openapi

import (
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"io/fs"
	"strconv"
	"strings"
)

// goType is an exported type of one of the packages whose values go over the wire.
type goType struct {
	pkg  string
	doc  string
	expr ast.Expr
	// values are its string constants.
	values []any
}

// typeSet holds types by the name of their schema.
type typeSet map[string]goType

// schemaName keeps the packages' names apart: browser.Effect is BrowserEffect, and api.Effect is Effect.
func schemaName(pkg, name string) string {
	return map[string]string{"browser": "Browser", "fault": "Fault"}[pkg] + name
}

func readTypes(repository fs.FS) (typeSet, error) {
	types := typeSet{}
	for _, pkg := range []string{"api", "browser", "fault"} {
		parsed, err := readPackage(repository, "pkg/"+pkg)
		if err != nil {
			return nil, err
		}
		for _, t := range parsed.Types {
			if spec, ok := t.Decl.Specs[0].(*ast.TypeSpec); ok {
				types[schemaName(pkg, t.Name)] = goType{pkg: pkg, doc: t.Doc, expr: spec.Type, values: constants(t)}
			}
		}
	}
	return types, nil
}

func readPackage(repository fs.FS, dir string) (*doc.Package, error) {
	paths, err := fs.Glob(repository, dir+"/*.go")
	if err != nil {
		return nil, err
	}
	positions := token.NewFileSet()
	files := make([]*ast.File, len(paths))
	for i, path := range paths {
		source, err := fs.ReadFile(repository, path)
		if err != nil {
			return nil, err
		}
		if files[i], err = parser.ParseFile(positions, path, source, parser.ParseComments); err != nil {
			return nil, err
		}
	}
	return doc.NewFromFiles(positions, files, dir)
}

func constants(t *doc.Type) (values []any) {
	for _, group := range t.Consts {
		ast.Inspect(group.Decl, func(n ast.Node) bool {
			if literal, ok := n.(*ast.BasicLit); ok && strings.HasPrefix(literal.Value, `"`) {
				value, _ := strconv.Unquote(literal.Value) // the parser has accepted it
				values = append(values, value)
			}
			return true
		})
	}
	return values
}

// name is the schema name of the type that an expression of a package names, if it names one.
func name(pkg string, expr ast.Expr) string {
	switch e := expr.(type) {
	case *ast.Ident:
		return schemaName(pkg, e.Name)
	case *ast.SelectorExpr:
		return schemaName(name("", e.X), e.Sel.Name)
	case *ast.StarExpr:
		return name(pkg, e.X)
	}
	return ""
}
