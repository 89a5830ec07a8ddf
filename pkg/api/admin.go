package api

import "time"

// Purpose says what a key may call.
type Purpose string

// The purposes of a key.
const (
	Runner       Purpose = "runner"
	TaskObserver Purpose = "task_observer"
	Admin        Purpose = "admin"
)

// AccountRequest is the body of POST /api/admin/accounts.
type AccountRequest struct {
	Name     string `json:"name"`
	Password string `json:"password,omitempty"`
}

// Account is an account as an admin sees it.
type Account struct {
	ID         string    `json:"id"`
	Name       string    `json:"name"`
	CreatedAt  time.Time `json:"created_at"`
	LastSignIn *SignIn   `json:"last_sign_in,omitempty"`
}

// SignIn is when, and from which IP address, a person signed in to the console.
type SignIn struct {
	At      time.Time `json:"at"`
	Address string    `json:"address,omitempty"`
}

// AccountAnswer is the answer of POST /api/admin/accounts.
type AccountAnswer struct {
	Account Account `json:"account"`
}

// AccountList is the answer of GET /api/admin/accounts.
type AccountList struct {
	Accounts []Account `json:"accounts"`
}

// KeyRequest is the body of POST /api/admin/accounts/{id}/keys.
type KeyRequest struct {
	Purpose Purpose `json:"purpose"`
	// Restricted keeps a runner key from authorising effects in advance, and from the browser API.
	Restricted bool   `json:"restricted,omitempty"`
	Label      string `json:"label,omitempty"`
}

// Key is an API key. Secret is shown once, when the key is made.
type Key struct {
	ID         string    `json:"id"`
	Secret     string    `json:"secret,omitempty"`
	Purpose    Purpose   `json:"purpose"`
	Restricted bool      `json:"restricted"`
	Label      string    `json:"label,omitempty"`
	CreatedAt  time.Time `json:"created_at"`
}

// KeyAnswer is the answer of POST /api/admin/accounts/{id}/keys.
type KeyAnswer struct {
	Key Key `json:"key"`
}

// KeyList is the answer of GET /api/admin/accounts/{id}/keys.
type KeyList struct {
	Keys []Key `json:"keys"`
}

// ComputerRequest is the body of POST /api/admin/accounts/{id}/computers.
type ComputerRequest struct {
	Label string `json:"label"`
	Pool  string `json:"pool,omitempty"`
	Display
}

// ComputerAnswer is the answer of POST /api/admin/accounts/{id}/computers.
type ComputerAnswer struct {
	Computer Computer `json:"computer"`
}

// GrantRequest is the body of POST /api/admin/accounts/{id}/credits.
type GrantRequest struct {
	Amount         int64  `json:"amount"`
	IdempotencyKey string `json:"idempotency_key"`
}

// GrantAnswer is the account's balance now. Duplicate says that nothing was added.
type GrantAnswer struct {
	Balance   int64 `json:"balance"`
	Duplicate bool  `json:"duplicate,omitempty"`
}

// ClientFile is the name of the file in the data folder that holds a ClientConfig.
const ClientFile = "client.json"

// ClientConfig is how a client on the same machine reaches a server as its owner.
type ClientConfig struct {
	URL        string     `json:"url"`
	NATSURL    string     `json:"nats_url"`
	AccountID  string     `json:"account_id"`
	ComputerID string     `json:"computer_id"`
	Keys       ClientKeys `json:"keys"`
}

// ClientKeys are the secrets of the owner's first keys.
type ClientKeys struct {
	Admin  string `json:"admin"`
	Runner string `json:"runner"`
}
