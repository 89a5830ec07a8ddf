package browser

import (
	"reflect"
	"slices"
	"strings"
)

// Syntax is the language of a text in which {{name}} may stand. It decides how a variable's value is escaped there.
type Syntax uint8

// The syntaxes. A field with none takes no variables.
const (
	PlainText Syntax = iota + 1
	URLText
	CSSText
	// QuotedText is JSON or JavaScript, in whose strings a variable stands.
	QuotedText
)

// Param is a field of an action, as a verb reads it.
type Param struct {
	// Name is the field's name in JSON, and ToolName its name in the model's tool if that is another.
	Name, ToolName string
	About          string
	Required       bool
	// Secret says that it may hold a password, so it is masked in the log and sealed.
	Secret bool

	// only limits it to some of its verb's surfaces.
	only   Surface
	syntax Syntax
	// least and most bound a number that is given, or the length of a list. A most of 0 is no bound.
	least, most int
	enum        []string
	// schema is JSON Schema that the field's Go type does not give.
	schema string
}

// LastDownload stands, as a file's id, for the newest file of the session. A script cannot know that file's own id.
const LastDownload = "last_download"

const valueSchema = `{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"array","items":{"type":"string"}}]}`

// params describes each field of Action once. A verb's row may then require, narrow or reword it.
var params = []Param{
	{Name: "url", About: "With http:// or https://.", syntax: URLText},
	{Name: "tab_id"},
	{Name: "profile", About: "The name of saved logins."},
	{Name: "width", About: "The viewport's width.", least: MinViewport, most: MaxViewport},
	{Name: "height", About: "The viewport's height.", least: MinViewport, most: MaxViewport},
	{Name: "focus", About: "Show the parts of the page that match this text."},
	{Name: "max_chars", About: "How much text to read."},
	{Name: "offset", About: "Where in the text to begin."},
	{Name: "view", About: "Also give page.view: one text in reading order, with the controls where they stand.", only: InAgentMode},
	{Name: "brief", About: "Give only the page's address, title, status and dialog.", only: InLowLevel},
	{Name: "timeout_ms", About: "How long to wait for the target. The default is 12000.", only: byLocator, least: 1, most: MaxTimeoutMS},

	{Name: "target_id", only: byID},
	{Name: "link_id", only: byID},
	{Name: "field_id", only: byID},
	{Name: "selector", About: "A locator: a CSS selector.", only: byLocator},
	{Name: "role", About: "A locator: an ARIA role, such as button or link.", only: byLocator},
	{Name: "name", About: "With role, the element's accessible name.", only: byLocator},
	{Name: "label", About: "A locator: a field's label.", only: byLocator},
	{Name: "text", About: "A locator: text that the element shows.", only: byLocator},
	{Name: "exact", About: "Match the whole of name, label or text.", only: byLocator},
	{Name: "frame", About: "The CSS selector of the iframe to look in.", only: byLocator},
	{Name: "row", About: "Look in the one table row whose cells are exactly these, by header or column number.", only: byLocator},
	{Name: "column", About: "With row, that row's cell under this header.", only: byLocator},
	{Name: "caption", About: "What the element must read or be labelled, whichever way finds it.", only: byLocator},
	{Name: "or", About: "Other locators, each tried when those before it match nothing.", only: byLocator},

	{
		Name: "fields", Secret: true, schema: `{"type":"object","minProperties":1,"maxProperties":20,"additionalProperties":` + valueSchema + `}`,
		About: `By field id: text, an option's id or label for a select, a list of them for a multiple select, true or false for a checkbox or radio. ` +
			`Such as {"field-1": "Ada", "field-2": "option-3", "field-3": true}.`,
	},
	{Name: "value", About: "Text, or the options to choose.", Secret: true, syntax: QuotedText, schema: valueSchema},
	{Name: "checked", About: "The state of a checkbox or a radio button."},
	{Name: "key", About: "Such as Enter, Escape, ArrowDown or Control+A.", Secret: true, syntax: PlainText},
	{Name: "times", About: "How often. The default is 1.", least: 1, most: MaxTimes},
	{Name: "file_id", About: "A file's id, or " + LastDownload + ".", syntax: PlainText},
	{Name: "file_ids", About: "Several files' ids.", syntax: PlainText, most: MaxFiles},

	{Name: "x"},
	{Name: "y"},
	{Name: "count", About: "2 for a double click.", least: 1, most: 3},
	{Name: "button", enum: []string{"left", "right", "middle"}},
	{Name: "modifiers", About: "Keys to hold meanwhile.", enum: []string{"Alt", "Control", "Meta", "Shift"}, most: 4},
	{Name: "from", About: "Where to press: a control, or x and y.", syntax: PlainText},
	{Name: "to", About: "Where to let go: a control, or x and y.", syntax: PlainText},
	{Name: "via", About: "Points to pass on the way.", most: MaxVia},
	{Name: "from_x", only: byLocator},
	{Name: "from_y", only: byLocator},
	{Name: "to_x", only: byLocator},
	{Name: "to_y", only: byLocator},

	{Name: "seconds", About: "The longest to wait.", most: MaxWaitSeconds},
	{Name: "gone", About: "Wait for it to go, not to appear."},
	{Name: "downloads", About: "Wait until the files that are on their way have arrived."},
	{Name: "state", About: "The state that the element must reach. The default is visible."},
	{Name: "marks", About: "Draw the controls' ids on it."},
	{Name: "expression", About: "The JavaScript to run.", Secret: true, syntax: QuotedText},
	{Name: "dialog_mode", enum: []string{"accept", "dismiss"}},
	{Name: "prompt_text", About: "The answer to a prompt.", Secret: true, syntax: PlainText},

	{Name: "as", About: "The name under which it is kept."},
	{Name: "after", About: "Keep only what follows this text.", only: byLocator, syntax: PlainText},
	{Name: "before", About: "Keep only what precedes this text.", only: byLocator, syntax: PlainText},
	{Name: "each", About: "Give a list, with an entry for each match of this selector inside the element.", only: byLocator, syntax: CSSText},
	{Name: "columns", About: "The fields to keep of each entry: by header for a table, and by selector with each.", only: InScripts},
	{Name: "next_id", About: "The control that shows the next page. It is followed to the end.", only: byID},
	{Name: "next", About: "The locator of the control that shows the next page. It is followed to the end.", only: byLocator, syntax: PlainText},
	{Name: "max_pages", About: "Stop after so many pages.", least: 1, most: MaxPages},

	{Name: "credential", About: "A stored credential's name.", syntax: PlainText},
	{Name: "part", enum: []string{"username", "password", "totp"}},
	{Name: "method"},
	{Name: "body", syntax: QuotedText, schema: `{"type":"object"}`},

	{Name: "in", About: "The name of a list in variables or in extracted data."},
	{Name: "steps", About: "The steps to repeat.", schema: `{"type":"array","items":{"type":"object"}}`},
	{Name: "if_visible", About: "A locator. The step is skipped unless it is on the page.", only: InScripts, syntax: PlainText},
	{Name: "sends", About: "The writes that the step must send, and the only ones that it may.", only: InScripts, syntax: URLText, most: MaxSends},
	{Name: "sign_in", About: "From this step on, a page that asks for a sign-in gets its origin's stored credential.", only: InScripts},
	{Name: "optional", About: "The step's failure is reported, and does not fail the run.", only: InScripts},
}

// param is the field with a name. The table's test calls it with every name that the table uses.
func param(name string) Param {
	return params[slices.IndexFunc(params, func(p Param) bool { return p.Name == name })]
}

func named(names ...string) []Param {
	list := make([]Param, len(names))
	for i, name := range names {
		list[i] = param(name)
	}
	return list
}

func locatorParams() []Param {
	return named("selector", "role", "name", "label", "text", "exact", "frame", "row", "column", "caption", "or")
}

func locatorParamsBut(name string) []Param {
	return slices.DeleteFunc(locatorParams(), func(p Param) bool { return p.Name == name })
}

// commonParams are the fields that go with any verb.
func commonParams() []Param {
	return named("tab_id", "view", "brief", "timeout_ms", "if_visible", "sends", "optional", "sign_in")
}

func (p Param) required() Param              { p.Required = true; return p }
func (p Param) secret() Param                { p.Secret = true; return p }
func (p Param) on(only Surface) Param        { p.only = only; return p }
func (p Param) about(text string) Param      { p.About = text; return p }
func (p Param) called(name string) Param     { p.ToolName = name; return p }
func (p Param) oneOf(values ...string) Param { p.enum = values; return p }

func (p Param) offered(on Surface) bool { return on != 0 && (p.only == 0 || p.only&on != 0) }

// fieldIndex finds the fields of Action by their names in JSON.
var fieldIndex = indexFields()

func indexFields() map[string][]int {
	index := map[string][]int{}
	for _, f := range reflect.VisibleFields(reflect.TypeFor[Action]()) {
		if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" {
			index[name] = f.Index
		}
	}
	return index
}

// in is the field itself, in an action.
func (p Param) in(a *Action) reflect.Value {
	return reflect.ValueOf(a).Elem().FieldByIndex(fieldIndex[p.Name])
}
