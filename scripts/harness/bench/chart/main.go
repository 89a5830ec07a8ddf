// Command chart draws the JSON files of the benchmarks as one SVG, on standard output.
package main

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"html/template"
	"log"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
)

const (
	columns               = 2
	panelWidth, barRoom   = 480, 190
	titleHeight, barPitch = 44, 22
	// offScale is how many times the next longest a bar may be before it is cut.
	offScale = 8
)

//go:embed chart.svg.tmpl
var drawing string

type figure struct {
	Work, Unit string
	Values     map[string]float64
}

type panel struct {
	Title string
	X, Y  int
	Bars  []bar
}

type bar struct {
	Name, Label, Class string
	Y, Width           int
}

func main() {
	var panels []panel
	top, bottom := 0, 0
	for i, f := range read(os.Args[1:]) {
		if i%columns == 0 {
			top = bottom
		}
		p := layOut(f)
		p.X, p.Y = i%columns*panelWidth, top
		panels, bottom = append(panels, p), max(bottom, top+titleHeight+len(p.Bars)*barPitch)
	}
	page := map[string]any{"Panels": panels, "Width": columns * panelWidth, "Height": bottom + barPitch}
	if err := template.Must(template.New("chart").Parse(drawing)).Execute(os.Stdout, page); err != nil {
		log.Fatal(err)
	}
}

func read(files []string) (all []figure) {
	for _, file := range files {
		var figures []figure
		text, err := os.ReadFile(file)
		if err == nil {
			err = json.Unmarshal(text, &figures)
		}
		if err != nil {
			log.Fatalf("%v; run make bench first", err)
		}
		all = append(all, figures...)
	}
	return slices.DeleteFunc(all, func(f figure) bool { return len(f.Values) < 2 })
}

// layOut puts the best first.
func layOut(f figure) panel {
	names := slices.SortedFunc(maps.Keys(f.Values), func(a, b string) int { return cmp.Compare(f.Values[a], f.Values[b]) })
	scale, better := f.Values[names[len(names)-1]], "less is better"
	if next := f.Values[names[len(names)-2]]; scale > offScale*next {
		scale = next * 1.25
	}
	if strings.HasSuffix(f.Unit, "/s") {
		slices.Reverse(names)
		better = "more is better"
	}
	p := panel{Title: f.Work + " (" + f.Unit + ", " + better + ")"}
	for i, name := range names {
		value := f.Values[name]
		b := bar{Name: name, Class: "peer", Y: titleHeight + i*barPitch, Width: max(1, int(barRoom*min(value/scale, 1)))}
		if b.Label = strconv.FormatFloat(value, 'g', 3, 64); value >= 100 {
			b.Label = strconv.Itoa(int(value + 0.5))
		}
		if value > scale {
			b.Label += " (cut)"
		}
		if strings.HasPrefix(name, "ramtrail") {
			b.Class = "own"
		} else if strings.HasPrefix(name, "bare") {
			b.Class = "limit"
		}
		p.Bars = append(p.Bars, b)
	}
	return p
}
