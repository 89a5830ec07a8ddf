package live

// PromptKind says what a Prompt asks for.
type PromptKind string

// The kinds of prompt. The first four are a page's dialogs, which stop it until they are answered.
const (
	Alert        PromptKind = "alert"
	Confirm      PromptKind = "confirm"
	Question     PromptKind = "prompt"
	BeforeUnload PromptKind = "beforeunload"
	// ChooseFiles is a file chooser, ChooseOption the list of a select, and Pick a picker of a date, a time or a colour.
	ChooseFiles  PromptKind = "files"
	ChooseOption PromptKind = "option"
	Pick         PromptKind = "pick"
	// Login is a site's Basic or Digest challenge.
	Login PromptKind = "login"
)

// Prompt is something that Chromium draws outside the page, where no frame shows it. The viewer draws its own.
type Prompt struct {
	// ID is what its Answer names, so that a late one cannot answer the next.
	ID   int        `json:"id"`
	Kind PromptKind `json:"kind"`
	// Message is the page's words, a control's label, or for Login the origin. It is untrusted.
	Message string `json:"message"`
	// Value is the text of a question or a picker, or the index of the chosen option.
	Value string `json:"value,omitempty"`
	// Type, Min, Max and Step are those of a picker's input.
	Type    string         `json:"type,omitempty"`
	Min     string         `json:"min,omitempty"`
	Max     string         `json:"max,omitempty"`
	Step    string         `json:"step,omitempty"`
	Options []PromptOption `json:"options,omitempty"`
	// Multiple says that several files may be chosen.
	Multiple bool `json:"multiple,omitempty"`
}

// PromptOption is one option of a select.
type PromptOption struct {
	Index    int    `json:"index"`
	Label    string `json:"label"`
	Disabled bool   `json:"disabled,omitempty"`
}

// Stops reports whether the page takes no input until the prompt is answered.
func (p *Prompt) Stops() bool {
	return p != nil && (p.Kind == Alert || p.Kind == Confirm || p.Kind == Question || p.Kind == BeforeUnload)
}

// Answer is a person's answer to a Prompt.
type Answer struct {
	Prompt int  `json:"prompt"`
	Accept bool `json:"accept"`
	// Value is as in Prompt, or for Login the password.
	Value    string `json:"value,omitempty"`
	Username string `json:"username,omitempty"`
	// FileIDs are files of the account, as POST /api/files gives them.
	FileIDs []string `json:"file_ids,omitempty"`
}
