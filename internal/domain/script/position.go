// Package script is what a script's steps mean: their order, their variables,
// the shape of their data, and whether a step's writes did its job.
package script

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

// Place is a step in a list of steps, for one item of the loop around it. Both count from 1.
type Place struct {
	Item int `json:"item,omitempty"`
	Step int `json:"step"`
}

// Position leads from a script's own steps, through its loops, to one step. The empty one is before the first.
type Position []Place

// String numbers a step for people: "3", or "3.1 for item 2".
func (p Position) String() string {
	var steps, items []string
	for _, place := range p {
		if steps = append(steps, strconv.Itoa(place.Step)); place.Item > 0 {
			items = append(items, strconv.Itoa(place.Item))
		}
	}
	if items == nil {
		return strings.Join(steps, ".")
	}
	return strings.Join(steps, ".") + " for item " + strings.Join(items, ".")
}

// Path is the position of the step as it is written, whatever the items.
func (p Position) Path() []int {
	path := make([]int, len(p))
	for i, place := range p {
		path[i] = place.Step
	}
	return path
}

// At is the step at a path, or nil if there is none.
func At(steps []browser.Action, path []int) (step *browser.Action) {
	for _, number := range path {
		if number < 1 || number > len(steps) {
			return nil
		}
		step = &steps[number-1]
		steps = step.Steps
	}
	return step
}

// Walk visits each step as it is written, a loop before its steps.
func Walk(steps []browser.Action, visit func(at Position, step *browser.Action)) {
	walk(steps, nil, visit)
}

func walk(steps []browser.Action, around Position, visit func(Position, *browser.Action)) {
	for i := range steps {
		at := append(slices.Clip(around), Place{Step: i + 1})
		visit(at, &steps[i])
		walk(steps[i].Steps, at, visit)
	}
}

// Next is the position of the step to do after the one that is done, or nil at
// the end. With an error, it is that of a loop whose list cannot be had.
func Next(steps []browser.Action, done Position, scope Scope) (Position, error) {
	return next(steps, 0, done, scope)
}

func next(steps []browser.Action, item int, done Position, scope Scope) (Position, error) {
	first := 1
	if len(done) > 0 {
		if first, done = done[0].Step, done[1:]; len(done) == 0 {
			first++
		}
	}
	for number := first; number <= len(steps); number, done = number+1, nil {
		here := Position{{Item: item, Step: number}}
		if steps[number-1].Verb != browser.ForEach {
			return here, nil
		}
		if inside, err := nextInLoop(steps[number-1], done, scope); inside != nil || err != nil {
			return append(here, inside...), err
		}
	}
	return nil, nil
}

func nextInLoop(loop browser.Action, done Position, scope Scope) (Position, error) {
	items, err := scope.List(loop.In)
	first := 1
	if len(done) > 0 {
		first = done[0].Item
	}
	for item := first; item <= len(items); item, done = item+1, nil {
		if inside, err := next(loop.Steps, item, done, scope.With(loop.As, items[item-1])); inside != nil || err != nil {
			return inside, err
		}
	}
	return nil, err
}

// Enter is the scope of the step at a position: with the item of each loop around it.
func Enter(steps []browser.Action, at Position, scope Scope) Scope {
	for depth := 1; depth < len(at); depth++ {
		loop := At(steps, at[:depth].Path())
		if items, _ := scope.List(loop.In); at[depth].Item <= len(items) { // Next has read the list.
			scope = scope.With(loop.As, items[at[depth].Item-1])
		}
	}
	return scope
}

// Forgiven is how far a failure at a position is passed over: the step itself if
// it is optional, or else the rest of the item of the nearest optional loop. It is nil if neither.
func Forgiven(steps []browser.Action, at Position) Position {
	if step := At(steps, at.Path()); step == nil {
		return nil
	} else if step.Optional {
		return at
	}
	for depth := len(at) - 1; depth > 0; depth-- {
		if loop := At(steps, at[:depth].Path()); loop.Optional {
			return append(slices.Clone(at[:depth]), Place{Item: at[depth].Item, Step: len(loop.Steps)})
		}
	}
	return nil
}

// Describe names a step for people, as it is written.
func Describe(step browser.Action) string {
	l := step.Aim()
	what := string(step.Verb)
	var row []string
	if l.Row != nil {
		row = slices.Sorted(maps.Values(*l.Row))
	}
	for _, target := range []string{l.Label, l.Name, l.Text, l.Caption, l.Column, l.Selector, strings.Join(row, ", "), step.URL, step.In} {
		if target != "" {
			what += fmt.Sprintf(" %q", target)
			break
		}
	}
	return what
}

// Compare orders two positions as a script reaches them.
func (p Position) Compare(other Position) int {
	return slices.CompareFunc(p, other, func(a, b Place) int { return cmp.Or(a.Item-b.Item, a.Step-b.Step) })
}
