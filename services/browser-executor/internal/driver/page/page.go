// Package page holds the scripts that run inside a page. world.js lists the
// calls that the driver makes into its isolated world, and hooks.js runs beside
// the page's own scripts. They import dom (elements, names, references),
// observe (reading a page), view (laying it out for a model), input (aiming and filling) and locate (locators).
package page

import (
	"crypto/rand"
	"embed"
	"fmt"
	"path"
	"regexp"
	"strings"
)

//go:embed *.js */*.js
var modules embed.FS

var (
	importLine = regexp.MustCompile(`(?m)^import .* from "(\.[\w./]+\.js)";$`)
	// Every document would have to read comments and indentation, so both are taken out.
	comment     = regexp.MustCompile(`(?m)^\s*(//.*\n|/\*[^*]*\*+([^/*][^*]*\*+)*/\n)`)
	indentation = regexp.MustCompile(`(?m)^ +`)
	// A checkout on Windows may end lines in CRLF.
	moduleWords = strings.NewReplacer("\r", "", "\nexport ", "\n")
)

// Scripts are the page's modules, joined into the classic scripts that the
// protocol takes. Their top-level names therefore share one scope.
type Scripts struct {
	// Channel is random, so that a page cannot name it.
	Channel                string
	Hooks, World, HandOver string
}

// Link joins the modules, under a new channel.
func Link() Scripts {
	s := Scripts{Channel: "c" + rand.Text()}
	wrap := func(entry string) string {
		return fmt.Sprintf("((channel) => {\n\"use strict\";\n%s})(%q)", indentation.ReplaceAllString(link(entry, map[string]bool{}), ""), s.Channel)
	}
	s.Hooks, s.World = wrap("hooks.js")+";"+wrap("handoff.js"), wrap("world.js")
	s.HandOver = "(" + link("handover.js", map[string]bool{}) + ")"
	return s
}

// link gives a module with each import replaced by what it imports, once.
func link(name string, linked map[string]bool) string {
	if linked[name] {
		return ""
	}
	linked[name] = true
	source, err := modules.ReadFile(name)
	if err != nil {
		panic(err) // The files are embedded, so only a broken build gets here.
	}
	return importLine.ReplaceAllStringFunc(comment.ReplaceAllString(moduleWords.Replace(string(source)), ""), func(line string) string {
		return link(path.Join(path.Dir(name), importLine.FindStringSubmatch(line)[1]), linked)
	})
}
