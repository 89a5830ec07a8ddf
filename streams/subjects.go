// Package streams names everything that ramtrail keeps in NATS: subjects,
// streams and buckets. Integrations that read NATS directly can import it.
package streams

import (
	"regexp"
	"strings"
)

// The streams. The first four are the truth; the projector feeds the last two.
const (
	Runs          = "RUNS"
	Actions       = "ACTIONS"
	Accounts      = "ACCOUNTS"
	Computers     = "COMPUTERS"
	Events        = "EVENTS"
	Interventions = "INTERVENTIONS"
)

// Installation is the subject of facts about the installation as a whole.
const Installation = "ram.installation.self"

// Upkeep is the subject that journals erasures, purges and restores. It explains the gaps in the streams.
const Upkeep = "ram.installation.upkeep"

// Run is the subject of a run's whole story.
func Run(account, run string) string { return "ram.run." + account + "." + run }

// Action is the subject of the browser actions of a run, a request or a session.
func Action(pool, account, id string) string {
	return "ram.action." + pool + "." + account + "." + id
}

// Account is the subject of an account's keys, computers, credentials and connections.
func Account(account string) string { return "ram.account." + account }

// Credit is the subject of an account's credit ledger.
func Credit(account string) string { return "ram.credit." + account }

// Notice is the subject of a run's webhook attempts.
func Notice(account, run string) string { return "ram.notice." + account + "." + run }

// Recipe is the subject of a saved recipe's versions.
func Recipe(account, recipe string) string { return "ram.recipe." + account + "." + recipe }

// Batch is the subject of a batch and the states of its rows.
func Batch(account, batch string) string { return "ram.batch." + account + "." + batch }

// Schedule is the subject of a schedule and its firings.
func Schedule(account, schedule string) string { return "ram.schedule." + account + "." + schedule }

// Computer is the subject that says who holds a computer.
func Computer(computer string) string { return "ram.computer." + computer }

// Event is the subject of a run's public events.
func Event(account, run string) string { return "ram.event." + account + "." + run }

// Intervention is the subject of a run's pauses and what people did about them.
func Intervention(account, run string) string { return "ram.intervention." + account + "." + run }

// Stored is the core NATS subject on which a stream repeats each message of
// the given subject once it has stored it.
func Stored(subject string) string { return "stored." + subject }

// Name is a subject taken apart. Parts that the subject lacks are empty.
type Name struct {
	// Kind is the second token: "run", "action", "account" and so on.
	Kind    string
	Pool    string
	Account string
	// ID is the last token.
	ID string
}

// Parse takes a subject apart.
func Parse(subject string) Name {
	tokens := strings.Split(subject, ".")
	if len(tokens) < 3 {
		return Name{}
	}
	n := Name{Kind: tokens[1], ID: tokens[len(tokens)-1]}
	switch {
	case n.Kind == "action" && len(tokens) == 5:
		n.Pool, n.Account = tokens[2], tokens[3]
	case n.Kind != "computer" && n.Kind != "installation":
		n.Account = tokens[2]
	}
	return n
}

// Stream is the stream that holds subjects of this kind.
func (n Name) Stream() string {
	switch n.Kind {
	case "run":
		return Runs
	case "action":
		return Actions
	case "computer":
		return Computers
	case "event":
		return Events
	case "intervention":
		return Interventions
	}
	return Accounts
}

// OfRun reports whether a subject is about a run. One of ACTIONS that is not is the browser API's.
func OfRun(subject string) bool { return strings.HasPrefix(Parse(subject).ID, "run_") }

var token = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// Token reports whether s can stand in a subject as one literal token. Check
// every id that comes from outside before it goes into a subject.
func Token(s string) bool { return token.MatchString(s) }
