package driver

import (
	"crypto/rand"
	"embed"
	"fmt"
	"regexp"
	"strings"
)

//go:embed page/*.js
var pageFiles embed.FS

var (
	importLine = regexp.MustCompile(`(?m)^import .* from "\./(\w+\.js)";$`)
	// A checkout on Windows may end lines in CRLF.
	moduleWords = strings.NewReplacer("\r", "", "\nexport ", "\n")
)

// scripts are the page's modules, joined into the classic scripts that the
// protocol takes. Their top-level names therefore share one scope.
type scripts struct {
	// channel is random, so that a page cannot name it.
	channel                string
	hooks, world, handOver string
}

func newScripts() scripts {
	s := scripts{channel: "c" + rand.Text()}
	wrap := func(entry string) string {
		return fmt.Sprintf("((channel) => {\n\"use strict\";\n%s})(%q)", link(entry, map[string]bool{}), s.channel)
	}
	s.hooks, s.world = wrap("hooks.js"), wrap("world.js")
	s.handOver = "(" + link("handover.js", map[string]bool{}) + ")"
	return s
}

// link gives a module with each import replaced by what it imports, once.
func link(name string, linked map[string]bool) string {
	if linked[name] {
		return ""
	}
	linked[name] = true
	source, err := pageFiles.ReadFile("page/" + name)
	if err != nil {
		panic(err) // The files are embedded, so only a broken build gets here.
	}
	return importLine.ReplaceAllStringFunc(moduleWords.Replace(string(source)), func(line string) string {
		return link(importLine.FindStringSubmatch(line)[1], linked)
	})
}
