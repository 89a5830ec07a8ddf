package browser

import (
	"slices"
	"time"
)

// Verb names an action.
type Verb string

// The verbs of the browser API.
const (
	Open          Verb = "open"
	Create        Verb = "create"
	Navigate      Verb = "navigate"
	Snapshot      Verb = "snapshot"
	FillForm      Verb = "fill_form"
	Fill          Verb = "fill"
	Click         Verb = "click"
	Follow        Verb = "follow"
	Type          Verb = "type"
	Press         Verb = "press"
	Select        Verb = "select"
	Check         Verb = "check"
	Hover         Verb = "hover"
	Scroll        Verb = "scroll"
	Drag          Verb = "drag"
	Wait          Verb = "wait"
	Screenshot    Verb = "screenshot"
	Tabs          Verb = "tabs"
	NewTab        Verb = "new_tab"
	SwitchTab     Verb = "switch_tab"
	CloseTab      Verb = "close_tab"
	Back          Verb = "back"
	Forward       Verb = "forward"
	Reload        Verb = "reload"
	Evaluate      Verb = "evaluate"
	DialogPolicy  Verb = "dialog_policy"
	Upload        Verb = "upload"
	ReadFile      Verb = "read_file"
	Extract       Verb = "extract"
	ExtractTable  Verb = "extract_table"
	SavePDF       Verb = "save_pdf"
	SaveProfile   Verb = "save_profile"
	DeleteProfile Verb = "delete_profile"
	Sessions      Verb = "sessions"
	Takeover      Verb = "takeover"
	Close         Verb = "close"
)

// The verbs that only runs have.
const (
	FillCredential Verb = "fill_credential" //nolint:gosec // a verb, not a secret
	GoogleRequest  Verb = "google_request"
	Expect         Verb = "expect"
	ForEach        Verb = "for_each"
)

// table is the verb table.
var table = slices.Concat(pageVerbs(), inputVerbs(), readingVerbs(), tabVerbs(), sessionVerbs(), runVerbs())

func pageVerbs() []Spec {
	return []Spec{{
		Verb: Open, Offered: InAgentMode, Opens: true, sessionless: true,
		Summary: "Open a URL, in a new session if the key has none.",
		Params:  []Param{param("url").required()},
	}, {
		Verb: Navigate, Offered: everywhere, Opens: true, sessionless: true,
		Summary: "Open a URL in the current tab.",
		Params:  []Param{param("url").required()},
	}, {
		Verb: Snapshot, Offered: everywhere, Looks: true, sessionless: true, repeatable: true,
		Summary: "Read the page again.",
		Params:  []Param{param("focus"), param("max_chars"), param("offset")},
	},
		{Verb: Back, Offered: everywhere, Summary: "Go back one page."},
		{Verb: Forward, Offered: inAPI | InScripts, Summary: "Go forward one page."},
		{Verb: Reload, Offered: inAPI | InScripts, Summary: "Load the page again, unless that would send a form again."},
		{
			Verb: Wait, Offered: everywhere, check: checkWait,
			lasts:   func(a Action) time.Duration { return time.Duration(a.Seconds * float64(time.Second)) },
			Summary: "Wait until a text appears or goes, or else for so many seconds.",
			Params: append(locatorParamsBut("text"), param("text").on(everywhere).about("The text to wait for."),
				param("gone"), param("downloads"), param("seconds"), param("state").oneOf("visible", "hidden", "attached", "detached").on(byLocator)),
		}, {
			Verb: DialogPolicy, Offered: everywhere, Unobserved: true, check: checkDialogPolicy,
			Summary: "Set how the page's confirm and prompt dialogs are answered from now on. Then repeat the action that raised one.",
			Params: []Param{
				param("dialog_mode").on(inAPI | InScripts), param("dialog_mode").on(InTools).required().called("mode"), param("prompt_text"),
			},
		}, {
			Verb: Evaluate, Offered: byLocator,
			Summary: "Run JavaScript in the page, and give its value.",
			Params:  []Param{param("expression").required()},
		}}
}

func inputVerbs() []Spec {
	return []Spec{{
		Verb: Click, Offered: everywhere, Operates: true, aim: aim{id: "target_id", about: "Such as button-4.", point: true},
		Summary: "Click a control, or a point.",
		Params:  []Param{param("count"), param("button"), param("modifiers")},
	}, {
		Verb: Follow, Offered: InAgentMode, Operates: true, aim: aim{id: "link_id"},
		Summary: "Click a link.",
	}, {
		Verb: Hover, Offered: everywhere, aim: aim{id: "target_id", point: true},
		Summary: "Move the pointer onto a control or a point, to show its menu, buttons or tip.",
	}, {
		Verb: Drag, Offered: everywhere, Operates: true, check: checkDrag,
		Summary: "Press on one control or point, move, and let go on another.",
		Params: []Param{
			param("from").on(inAPI | InScripts), param("to").on(inAPI | InScripts), param("from").on(InTools).required(), param("to").on(InTools).required(),
			param("via"), param("modifiers"), param("from_x"), param("from_y"), param("to_x"), param("to_y"),
		},
	}, {
		Verb: FillForm, Offered: byID, check: func(a Action) error { return a.Fields.check() },
		Summary: "Fill up to 20 fields, in order, replacing what they hold. It sets selects, sliders and editors too. It does not submit.",
		Params:  []Param{param("fields").required()},
	}, {
		Verb: Fill, Offered: inAPI | InScripts, aim: aim{id: "field_id"}, check: checkFill,
		Summary: "Replace what a field, a slider or an editor holds.",
		Params:  []Param{param("value"), param("checked")},
	}, {
		Verb: Select, Offered: byLocator, aim: aim{id: "field_id"}, check: checkFill,
		Summary: "Choose an option, or a list of them.",
		Params:  []Param{param("value")},
	}, {
		Verb: Check, Offered: byLocator, aim: aim{id: "field_id"},
		Summary: "Set a checkbox or a radio button.",
		Params:  []Param{param("checked")},
	}, {
		Verb: Type, Offered: everywhere, Operates: true, aim: aim{id: "target_id", about: "The control to focus first.", optional: true},
		Summary: "Type at the cursor, keeping what is there. A line break presses Enter.",
		Params:  []Param{param("text").on(everywhere).required().secret().about("The text to type.")},
	}, {
		Verb: Press, Offered: everywhere, Operates: true, aim: aim{id: "target_id", about: "The control to focus first.", optional: true},
		Summary: "Press a key, on a control or wherever the focus is.",
		Params:  []Param{param("key").required(), param("times")},
	}, {
		Verb: Scroll, Offered: everywhere, aim: aim{id: "target_id", about: "Any control in the pane to scroll. Without it, the pane last used.", optional: true},
		Summary: "Scroll by so many pixels, by default down. Negative is left or up.",
		Params:  []Param{param("x").about("Pixels to scroll right."), param("y").about("Pixels to scroll down.")},
	}, {
		Verb: Upload, Offered: everywhere, aim: aim{id: "field_id", about: "A file field, or the button or area that asks for files."}, check: checkUpload,
		Summary: "Attach files that the person gave or that were downloaded.",
		Params:  []Param{param("file_id"), param("file_ids")},
	}}
}

func readingVerbs() []Spec {
	return []Spec{{
		Verb: Screenshot, Offered: everywhere, Looks: true, Unobserved: true, repeatable: true,
		Summary: "Look at the screen, when the page's text is not enough.",
		Params:  []Param{param("marks")},
	}, {
		Verb: ReadFile, Offered: everywhere, Looks: true, Unobserved: true, repeatable: true,
		lasts:   func(Action) time.Duration { return 2 * time.Minute },
		Summary: "Read a file that was downloaded or given: text, CSV, JSON, XLSX, PDF or an image.",
		Params:  []Param{param("file_id").required(), param("offset"), param("max_chars").on(inAPI | InScripts), param("as").on(InScripts)},
	}, {
		Verb: Extract, Offered: everywhere, aim: aim{id: "target_id", about: "The control whose value or text it is.", optional: true}, check: checkExtract,
		Summary: "Save a value of the page in the run's result, in a way that can be repeated on another day.",
		Params: []Param{
			param("text").on(byID).about("Instead of target_id: the value exactly as the page shows it now."),
			param("after"), param("before"), param("each"), param("columns"), param("as").on(InScripts | InTools).required(), param("as").on(inAPI),
		},
	}, {
		Verb: ExtractTable, Offered: everywhere, Operates: true, aim: aim{id: "target_id", about: "The table, or any control in it."},
		check: checkExtractTable, lasts: pagingTime,
		Summary: "Save all the rows of a table in the run's result and as a CSV file, turning its pages if asked.",
		Params:  []Param{param("as").on(InScripts | InTools).required(), param("as").on(inAPI), param("next_id"), param("next"), param("max_pages"), param("columns")},
	}, {
		Verb: SavePDF, Offered: everywhere, Unobserved: true,
		Summary: "Save the page as a PDF file.",
	}}
}

func tabVerbs() []Spec {
	return []Spec{
		{Verb: Tabs, Offered: inAPI | InScripts, Looks: true, Unobserved: true, sessionless: true, repeatable: true, Summary: "List the tabs."},
		{Verb: NewTab, Offered: inAPI | InScripts, Opens: true, Summary: "Open a tab.", Params: []Param{param("url")}},
		{Verb: SwitchTab, Offered: everywhere, Summary: "Show another tab.", Params: []Param{param("tab_id").required()}},
		{Verb: CloseTab, Offered: everywhere, Summary: "Close a tab.", Params: []Param{param("tab_id").on(inAPI | InScripts), param("tab_id").on(InTools).required()}},
	}
}

func sessionVerbs() []Spec {
	return []Spec{
		{
			Verb: Create, Offered: InLowLevel, Opens: true, sessionless: true, Summary: "Open an isolated session.",
			Params: []Param{param("url"), param("profile"), param("width"), param("height")},
		},
		{Verb: Sessions, Offered: inAPI, Looks: true, sessionless: true, repeatable: true, Summary: "List the key's sessions."},
		{Verb: SaveProfile, Offered: InLowLevel, Summary: "Save the session's logins under a name.", Params: []Param{param("profile").required()}},
		{Verb: DeleteProfile, Offered: InLowLevel, sessionless: true, Summary: "Delete saved logins.", Params: []Param{param("profile").required()}},
		{Verb: Takeover, Offered: inAPI, Summary: "Give a link at which a person can operate the session."},
		{Verb: Close, Offered: inAPI, Summary: "Close the session."},
	}
}

func runVerbs() []Spec {
	return []Spec{{
		Verb: FillCredential, Offered: InScripts | InTools, aim: aim{id: "field_id"}, check: checkCredential,
		Summary: "Fill a field with one part of a stored credential. It works only on the credential's own origin.",
		Params:  []Param{param("credential").on(InScripts), param("credential").on(InTools).required().called("name"), param("part").required()},
	}, {
		Verb: GoogleRequest, Offered: InScripts | InTools, check: checkMethod,
		Summary: "Call a Google API with the person's connected account. A mail is read as text, and is sent with the body " +
			"{to, subject, text}, never in base64. A download becomes a file. To upload or attach one, give its id.",
		Params: []Param{
			param("method").on(InScripts), param("method").on(InTools).required().oneOf(methods()...), param("url").required(), param("body"),
			param("file_id"), param("file_ids"), param("as").on(InScripts),
		},
	}, {
		Verb: Expect, Offered: InScripts, aim: aim{id: "target_id", optional: true}, check: checkExpect,
		Summary: "Fail the run unless the page comes to be as described.",
		Params: []Param{
			param("url"), param("value"),
			param("state").oneOf("visible", "hidden", "attached", "detached", "enabled", "disabled", "checked", "unchecked"),
		},
	}, {
		Verb: ForEach, Offered: InScripts,
		Summary: "Repeat steps for each item of a list.",
		Params:  []Param{param("in").required(), param("as").required(), param("steps").required()},
	}}
}
