package account

import (
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// Created is an account's first fact.
type Created struct {
	Name string `json:"name"`
}

// PasswordSet replaces a person's password, voids their links, and ends their sessions but Keep.
// Its hash is sealed, so that whoever reads the log cannot guess against it.
type PasswordSet struct {
	// Person is empty for the account's first owner.
	Person string `json:"person,omitempty"`
	Keep   string `json:"keep_session,omitempty"`
	Sealed string `json:"-"`
}

// KeyIssued adds an API key. Hash is the Digest of its secret.
type KeyIssued struct {
	ID         string      `json:"id"`
	Hash       string      `json:"hash"`
	Purpose    api.Purpose `json:"purpose"`
	Restricted bool        `json:"restricted,omitempty"`
	Label      string      `json:"label,omitempty"`
	// Person is who let an MCP host have the key. It works only while they may start runs.
	Person string `json:"person,omitempty"`
}

// KeyRevoked ends a key.
type KeyRevoked struct {
	ID string `json:"id"`
}

// ComputerAdded gives the account a computer in a pool of executors.
type ComputerAdded struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	Pool  string `json:"pool"`
	api.Display
}

// ComputerChanged replaces what is known of the computer with this id.
type ComputerChanged struct{ ComputerAdded }

// ComputerRetired takes a computer out of use. Its runs stay.
type ComputerRetired struct {
	ID string `json:"id"`
}

// CredentialStored adds a credential, or replaces those of that name.
type CredentialStored struct {
	Name string `json:"name"`
	// Origin is in the form that ParseOrigin gives.
	Origin string `json:"origin"`
	TOTP   bool   `json:"totp,omitempty"`
	// KeepOthers keeps the credentials that other origins have under this name.
	KeepOthers bool `json:"keep_others,omitempty"`
	// SecretID names its login outside the log, where it can be destroyed. Only the first release stored it in Sealed.
	SecretID string `json:"secret_id,omitempty"`
	Sealed   Login  `json:"-"`
}

// Login is the secret part of a credential.
type Login struct {
	Username string `json:"username"`
	Password string `json:"password"`
	// TOTPSecret is in base32: upper case, with no spaces or padding.
	TOTPSecret string `json:"totp_secret,omitempty"`
}

// CredentialDeleted removes the credentials of a name, or with Origin just that one.
type CredentialDeleted struct {
	Name   string `json:"name"`
	Origin string `json:"origin,omitempty"`
}

// Connected adds an active connection, or replaces the one of that id.
type Connected struct {
	ID       string   `json:"id"`
	Provider string   `json:"provider"`
	Email    string   `json:"email,omitempty"`
	Scopes   []string `json:"scopes"`
	Sealed   Tokens   `json:"-"`
}

// Tokens is the secret part of a connection.
type Tokens struct {
	Refresh string    `json:"refresh_token,omitempty"`
	Access  string    `json:"access_token,omitempty"`
	Expiry  time.Time `json:"expiry,omitzero"`
}

// Disconnected ends a connection. State is Revoked or Invalid.
type Disconnected struct {
	ID    string          `json:"id"`
	State ConnectionState `json:"state"`
}

// WebhookSecretSet replaces the secret that signs notices: "whsec_" and base64.
type WebhookSecretSet struct {
	Sealed string `json:"-"`
}

// LinkIssued adds a one-time sign-in link. Hash is the Digest of its token.
type LinkIssued struct {
	// Person is who it signs in. It is empty for the account's first owner.
	Person  string    `json:"person,omitempty"`
	Hash    string    `json:"hash"`
	Expires time.Time `json:"expires_at"`
}

// SignedIn starts a console session. Hash is the Digest of its token.
type SignedIn struct {
	ID      string    `json:"id"`
	Hash    string    `json:"hash"`
	Expires time.Time `json:"expires_at"`
	// Address is the IP address that the person came from.
	Address string `json:"address,omitempty"`
	// Link is the hash of the link that this spends.
	Link string `json:"link,omitempty"`
	// Person is who signed in. It is empty for the account's first owner.
	Person string `json:"person,omitempty"`
	// Identity is the issuer and subject of a single sign-on.
	Identity string `json:"identity,omitempty"`
}

// SignedOut ends a console session.
type SignedOut struct {
	ID string `json:"id"`
}

// Facts lists every fact of an account's subject.
func Facts() []fact.Fact {
	return fact.List(SiteStored{}, SiteDeleted{}, ReadRuled{},
		Created{}, PasswordSet{}, KeyIssued{}, KeyRevoked{}, ComputerAdded{}, CredentialStored{},
		CredentialDeleted{}, Connected{}, Disconnected{}, WebhookSecretSet{}, LinkIssued{}, SignedIn{}, SignedOut{},
		Restated{}, ComputerChanged{}, ComputerRetired{}, PersonAdded{}, PersonChanged{}, PersonRemoved{}, ApprovalRuleSet{}, ChatWebhookSet{})
}

func (Created) Type() string           { return "account.created" }
func (PasswordSet) Type() string       { return "account.password_set" }
func (KeyIssued) Type() string         { return "key.issued" }
func (KeyRevoked) Type() string        { return "key.revoked" }
func (ComputerAdded) Type() string     { return "computer.added" }
func (ComputerChanged) Type() string   { return "computer.changed" }
func (ComputerRetired) Type() string   { return "computer.retired" }
func (CredentialStored) Type() string  { return "credential.stored" }
func (CredentialDeleted) Type() string { return "credential.deleted" }
func (Connected) Type() string         { return "connection.made" }
func (Disconnected) Type() string      { return "connection.ended" }
func (WebhookSecretSet) Type() string  { return "webhook.secret_set" }
func (LinkIssued) Type() string        { return "console.link_issued" }
func (SignedIn) Type() string          { return "console.signed_in" }
func (SignedOut) Type() string         { return "console.signed_out" }
