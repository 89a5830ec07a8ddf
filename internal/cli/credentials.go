package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/client"
)

type credentialCommand struct {
	Put    credentialPut    `cmd:"" aliases:"add" help:"Store a login, in place of any of that name. The password is read from standard input."`
	Change credentialChange `cmd:"" aliases:"edit" help:"Change some parts of a login, and keep the rest."`
	List   credentialList   `cmd:"" help:"List the logins, without their secrets."`
	Delete credentialDelete `cmd:"" help:"Delete a login."`
}

func (credentialCommand) Help() string {
	return `    ramtrail credential put bank https://bank.example --username ada < password.txt
    ramtrail credential change bank --password-stdin < new-password.txt`
}

// readSecret takes a secret from standard input, where no list of processes and no shell's history shows it.
func readSecret(env Env, what string) (string, error) {
	const pastAnySecret = 64 << 10
	typed, err := io.ReadAll(io.LimitReader(env.Stdin, pastAnySecret))
	secret := strings.TrimRight(string(typed), "\r\n")
	if secret == "" {
		return "", cmp.Or(err, errors.New("standard input held no "+what))
	}
	return secret, err
}

func credentialRows(credentials ...api.Credential) [][]string {
	rows := [][]string{{"NAME", "SITE", "TWO-STEP", "STORED"}}
	for _, c := range credentials {
		rows = append(rows, []string{c.Name, c.Origin, yesNo(c.TOTP), moment(c.UpdatedAt)})
	}
	return rows
}

func credentialRow(a api.CredentialAnswer) [][]string { return credentialRows(a.Credential) }

type credentialPut struct {
	Name     string `arg:"" help:"The name that runs ask for."`
	Origin   string `arg:"" name:"site" help:"The one origin whose pages it is typed into."`
	Username string `placeholder:"TEXT" help:"The user name."`
	query
}

func (c credentialPut) Run(ctx context.Context, env Env) error {
	password, err := readSecret(env, "password")
	if err != nil {
		return err
	}
	return ask(c.query, env, func(gateway *client.Client) (api.CredentialAnswer, error) {
		return gateway.PutCredential(ctx, c.Name, api.CredentialRequest{Origin: c.Origin, Username: c.Username, Password: password})
	}, credentialRow)
}

// oneCredential is the arguments of a command about one credential.
type oneCredential struct {
	Name string `arg:"" help:"The login's name."`
	Site string `placeholder:"ORIGIN" help:"Its site, if several have a login of that name."`
	query
}

type credentialChange struct {
	oneCredential
	Username      *string `placeholder:"TEXT" help:"The new user name."`
	PasswordStdin bool    `xor:"stdin" help:"Read the new password from standard input."`
	TOTPStdin     bool    `xor:"stdin" name:"totp-stdin" help:"Read the new two-step secret from standard input."`
}

func (c credentialChange) Run(ctx context.Context, env Env) (err error) {
	change := api.CredentialChange{Username: c.Username}
	var secret string
	if c.PasswordStdin {
		change.Password = &secret
		secret, err = readSecret(env, "password")
	} else if c.TOTPStdin {
		change.TOTPSecret = &secret
		secret, err = readSecret(env, "two-step secret")
	}
	if err != nil {
		return err
	}
	return ask(c.query, env, func(gateway *client.Client) (api.CredentialAnswer, error) {
		return gateway.ChangeCredential(ctx, c.Name, c.Site, change)
	}, credentialRow)
}

type credentialList struct{ query }

func (c credentialList) Run(ctx context.Context, env Env) error {
	return ask(c.query, env, func(gateway *client.Client) (api.CredentialList, error) { return gateway.Credentials(ctx) },
		func(list api.CredentialList) [][]string { return credentialRows(list.Credentials...) })
}

type credentialDelete struct{ oneCredential }

func (c credentialDelete) Run(ctx context.Context, env Env) error {
	return ask(c.query, env, func(gateway *client.Client) (api.Done, error) {
		return api.Done{OK: true}, gateway.DeleteCredential(ctx, c.Name, c.Site)
	}, func(api.Done) [][]string { return field("Deleted", c.Name) })
}
