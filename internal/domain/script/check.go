package script

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// MaxActions bounds the steps that a script does, with its loops unrolled.
const MaxActions = 20_000

// StepError says which step of a script is wrong, and why.
type StepError struct {
	At  Position
	Err error
}

func (e *StepError) Error() string { return fmt.Sprintf("step %s: %v", e.At, e.Err) }

// Field is the step as a field of a request: steps[2].steps[0].
func (e *StepError) Field() string {
	parts := make([]string, len(e.At))
	for i, place := range e.At {
		parts[i] = fmt.Sprintf("steps[%d]", place.Step-1)
	}
	return strings.Join(parts, ".")
}

// UndefinedError is a placeholder that nothing gives a value.
type UndefinedError struct{ Name string }

func (e UndefinedError) Error() string {
	return fmt.Sprintf("uses {{%.80s}}, which variables does not define", e.Name)
}

// Check says why a script cannot run with these variables, if that can be known before it does.
// Supplied names the variables whose values are not known yet.
func Check(steps []browser.Action, variables api.Variables, supplied []string) *StepError {
	c, variables := checker{later: map[string]bool{}}, maps.Clone(variables)
	for _, name := range supplied {
		c.later[name] = true
		delete(variables, name)
	}
	return c.steps(steps, nil, Scope{Variables: variables})
}

// checker goes through a script as a run would.
type checker struct {
	// later are the names that get their values only as the script runs.
	later          map[string]bool
	actions, bytes int
	// lists are those of the loops around the step.
	lists []string
}

func (c *checker) steps(steps []browser.Action, around Position, scope Scope) *StepError {
	for i, step := range steps {
		at := append(slices.Clip(around), Place{Step: i + 1})
		if err := c.step(step, scope); err != nil {
			return &StepError{At: at, Err: err}
		}
		if step.Verb == browser.ForEach {
			if err := c.loop(step, at, scope); err != nil {
				return err
			}
		} else if step.As != "" {
			c.later[step.As] = true
		}
	}
	return nil
}

func (c *checker) step(step browser.Action, scope Scope) error {
	if c.actions++; c.actions > MaxActions {
		return fmt.Errorf("the loops come to more than %d steps; use a batch for more", MaxActions)
	}
	step.MapText(func(text string, _ browser.Syntax) string { c.bytes += len(text); return text })
	if c.bytes > maxExpansion {
		return fmt.Errorf("the loops come to more than %d MB of text", maxExpansion>>20)
	}
	expanded, undefined := Expand(step, scope)
	if i := slices.IndexFunc(undefined, func(name string) bool { return !c.isLater(name) }); i >= 0 {
		return UndefinedError{undefined[i]}
	}
	switch {
	case step.Verb == browser.ForEach && (step.Sends != nil || step.IfVisible != nil):
		return errors.New("sends and if_visible belong on the steps of a for_each, not on it")
	case step.Verb != browser.ForEach && slices.Contains(c.lists, step.As):
		return fmt.Errorf("as cannot be %.80q, the list that its loop goes through", step.As)
	}
	return cmp.Or(step.ValidateStep(), expanded.ValidateStep())
}

func (c *checker) isLater(name string) bool { return c.later[name] || c.later[rootName(name)] }

func (c *checker) loop(loop browser.Action, at Position, scope Scope) *StepError {
	name := ListName(loop.In)
	c.lists = append(c.lists, name)
	defer func() { c.lists = c.lists[:len(c.lists)-1] }()
	items, err := scope.List(name)
	if _, given := scope.Text(name); err != nil && (given || !c.isLater(name)) {
		return &StepError{At: at, Err: err}
	}
	if len(items) == 0 {
		defer func(was bool) { c.later[loop.As] = was }(c.later[loop.As])
		c.later[loop.As] = true
		return c.steps(loop.Steps, at, scope)
	}
	for _, item := range items {
		if err := c.steps(loop.Steps, at, scope.With(loop.As, item)); err != nil {
			return err
		}
	}
	return nil
}

// Needs lists the variables that a script's steps take from its caller.
func Needs(steps []browser.Action) []string {
	own, needed := map[string]bool{}, map[string]bool{}
	Walk(steps, func(_ Position, step *browser.Action) {
		names := Placeholders(*step)
		if step.Verb == browser.ForEach {
			names = append(names, ListName(step.In))
		}
		for _, name := range names {
			if !own[name] && !own[rootName(name)] {
				needed[name] = true
			}
		}
		own[step.As] = true
	})
	return slices.Sorted(maps.Keys(needed))
}

// Clone copies steps, so that changing the copy leaves them as they were.
func Clone(steps []browser.Action) (copied []browser.Action) {
	data, _ := json.Marshal(steps)    // They were read from JSON.
	_ = json.Unmarshal(data, &copied) // And so they are again.
	return copied
}

// Masked is the steps without anything that they would type.
func Masked(steps []browser.Action) []browser.Action {
	masked := slices.Clone(steps)
	for i, step := range steps {
		masked[i], _ = step.Masked()
	}
	return masked
}
