package browser

import (
	"slices"
	"time"
)

// Surface is a set of the places that offer a verb or one of its fields.
type Surface uint8

// The surfaces.
const (
	// InAgentMode is the browser API with control ids, and so MCP's browser tool.
	InAgentMode Surface = 1 << iota
	// InLowLevel is the browser API with locators.
	InLowLevel
	// InScripts is a script's steps, and so recipes.
	InScripts
	// InTools is the tools of a run's model.
	InTools

	inAPI      = InAgentMode | InLowLevel
	byID       = InAgentMode | InTools
	byLocator  = InLowLevel | InScripts
	everywhere = byID | byLocator
)

// Spec is a verb's row in the verb table. Validation, masking, variables,
// recipes, the model's tools, MCP and OpenAPI all read it.
type Spec struct {
	Verb    Verb
	Offered Surface
	// Summary says what it does, to a model or a programmer.
	Summary string
	// Params are the fields that it reads, beside those that name its target.
	Params []Param

	// Operates says that it sends input which may set a control off, and so is judged by a run's policy.
	Operates bool
	// Looks says that it changes nothing and produces nothing, so a recipe leaves it out.
	Looks bool
	// Opens says that it goes to the URL that it is given.
	Opens bool
	// Unobserved says that without agent mode its answer has no observation.
	Unobserved bool

	// aim is how it names a control, if it does.
	aim aim
	// sessionless says that a request may name no session, and repeatable that it needs no request id.
	sessionless, repeatable bool
	// check holds the rules that span several fields.
	check func(Action) error
	// lasts is the time that it may take beyond the usual deadline.
	lasts func(Action) time.Duration
}

// aim is how a verb names its control: by an id where there are ids, and elsewhere by a locator.
type aim struct {
	// id is the field that takes the control's id, and about says what the control is for.
	id, about string
	optional  bool
	// point says that x and y may stand in for the control.
	point bool
}

// Specs lists the verbs that a surface offers.
func Specs(on Surface) []Spec {
	return slices.DeleteFunc(slices.Clone(table), func(s Spec) bool { return s.Offered&on == 0 })
}

// Spec is the verb's row. That of an unknown verb is empty.
func (v Verb) Spec() Spec {
	if i := slices.IndexFunc(table, func(s Spec) bool { return s.Verb == v }); i >= 0 {
		return table[i]
	}
	return Spec{}
}

// Fields lists all that the verb reads on a surface, beginning with what names its target.
func (s Spec) Fields(on Surface) []Param {
	var fields []Param
	if s.aim.id != "" {
		id := param(s.aim.id).about(s.aim.about)
		id.Required = !s.aim.optional && !s.aim.point
		fields = append([]Param{id}, locatorParams()...)
	}
	if s.aim.point {
		fields = append(fields, param("x").about("With y, instead of a control: a point in the screenshot's pixels."), param("y"))
	}
	fields = slices.DeleteFunc(fields, func(p Param) bool {
		return slices.ContainsFunc(s.Params, func(own Param) bool { return own.Name == p.Name && own.offered(on) })
	})
	return slices.DeleteFunc(append(fields, s.Params...), func(p Param) bool { return !p.offered(on & s.Offered) })
}

// ExtraTime is how much longer than the usual deadline the action may take.
func (a Action) ExtraTime() time.Duration {
	if lasts := a.Verb.Spec().lasts; lasts != nil {
		return lasts(a)
	}
	return 0
}

// AgentVerbs lists what the browser API takes in agent mode.
func AgentVerbs() []Verb { return verbsOn(InAgentMode) }

// LowLevelVerbs lists what the browser API takes without a mode.
func LowLevelVerbs() []Verb { return verbsOn(InLowLevel) }

// StepVerbs lists what a script's step may be.
func StepVerbs() []Verb { return verbsOn(InScripts) }

func verbsOn(on Surface) (verbs []Verb) {
	for _, s := range table {
		if s.Offered&on != 0 {
			verbs = append(verbs, s.Verb)
		}
	}
	return verbs
}
