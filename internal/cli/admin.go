package cli

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/client"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

type adminCommand struct {
	Account struct {
		Create accountCreate `cmd:"" aliases:"add" help:"Make an account."`
		List   accountList   `cmd:"" help:"List the accounts."`
		Link   accountLink   `cmd:"" help:"Print a link that signs in to the console, once."`
	} `cmd:"" help:"Make and list accounts, and sign in to one."`
	Key struct {
		Create keyCreate `cmd:"" aliases:"add" help:"Make a key. Its secret is shown once."`
		List   keyList   `cmd:"" help:"List an account's keys."`
		Revoke keyRevoke `cmd:"" aliases:"delete" help:"End a key at once."`
	} `cmd:"" help:"Make, list and revoke keys."`
	Computer struct {
		Create computerCreate `cmd:"" aliases:"add" help:"Give an account a computer."`
		List   computerList   `cmd:"" help:"List an account's computers."`
		Change computerChange `cmd:"" aliases:"rename,move" help:"Change a computer's label, pool, locale, time zone or window."`
		Retire computerRetire `cmd:"" aliases:"delete" help:"Take a computer out of use, and forget its logins."`
	} `cmd:"" help:"Make, list, change and retire computers."`
	Person   personCommand   `cmd:"" aliases:"people" help:"Invite, list, change and remove an account's people."`
	Settings settingsCommand `cmd:"" help:"Show or change an account's approval rule and chat webhook."`
	Credits  struct {
		Grant creditsGrant `cmd:"" aliases:"add" help:"Add credits. The account is metered from its first grant."`
	} `cmd:"" help:"Grant credits."`
	Runs struct {
		Erase runErase `cmd:"" aliases:"delete" help:"Erase an ended run for good."`
	} `cmd:"" name:"run" help:"Erase a run."`
}

func (adminCommand) Help() string {
	return `    ramtrail admin account link
    ramtrail admin account create support
    ramtrail admin computer create "Support desk" --account support
    ramtrail admin person invite "Ada Quist" ada@example.com --role approver --account support
    ramtrail admin key create --account support --restricted
    ramtrail admin credits grant 500000 --account support`
}

// administer calls the gateway as its operator, and shows the answer.
func administer[T any](q query, env Env, call func(client.Admin) (T, error), rows func(T) [][]string) error {
	admin, err := q.admin()
	if err != nil {
		return err
	}
	answer, err := call(admin)
	if refused, ok := errors.AsType[*fault.Error](err); ok && refused.Code == fault.Unauthorized {
		return refused.Advise(`If the admin key in %s was revoked, restart "ramtrail serve": it writes a new one there.`, api.ClientFile)
	} else if err != nil {
		return err
	}
	return show(q.format, env, answer, rows)
}

// forAccount is the flags of an admin command about one account.
type forAccount struct {
	Account string `short:"a" default:"owner" placeholder:"NAME" help:"The account's name or id. Default: owner."`
	query
}

// about is administer for one account.
func about[T any](ctx context.Context, f forAccount, env Env, call func(admin client.Admin, account string) (T, error), rows func(T) [][]string) error {
	return administer(f.query, env, func(admin client.Admin) (none T, err error) {
		list, err := admin.Accounts(ctx)
		if err != nil {
			return none, err
		}
		id := strings.TrimSpace(f.Account)
		for _, account := range list.Accounts {
			if account.ID == id {
				return call(admin, id)
			}
		}
		for _, account := range list.Accounts {
			if strings.EqualFold(account.Name, id) {
				return call(admin, account.ID)
			}
		}
		return none, errors.New("there is no account " + strconv.Quote(id) + `; see "ramtrail admin account list"`)
	}, rows)
}

type accountCreate struct {
	Name          string `arg:"" help:"The name to sign in with."`
	PasswordStdin bool   `help:"Read a password for the console from standard input."`
	query
}

func (c accountCreate) Run(ctx context.Context, env Env) error {
	request := api.AccountRequest{Name: c.Name}
	if c.PasswordStdin {
		var err error
		if request.Password, err = readSecret(env, "password"); err != nil {
			return err
		}
	}
	return administer(c.query, env, func(admin client.Admin) (api.AccountAnswer, error) { return admin.CreateAccount(ctx, request) },
		func(a api.AccountAnswer) [][]string {
			return [][]string{{"Account", a.Account.ID}, {"Name", a.Account.Name}}
		})
}

type accountList struct{ query }

func (c accountList) Run(ctx context.Context, env Env) error {
	return administer(c.query, env, func(admin client.Admin) (api.AccountList, error) { return admin.Accounts(ctx) }, func(list api.AccountList) [][]string {
		rows := [][]string{{"ACCOUNT", "NAME", "CREATED", "LAST SIGN-IN"}}
		for _, a := range list.Accounts {
			last := "never"
			if a.LastSignIn != nil {
				last = moment(a.LastSignIn.At) + " " + a.LastSignIn.Address
			}
			rows = append(rows, []string{a.ID, a.Name, moment(a.CreatedAt), last})
		}
		return rows
	})
}

type accountLink struct {
	Name string `arg:"" optional:"" help:"The same as --account."`
	forAccount
}

func (c accountLink) Run(ctx context.Context, env Env) error {
	c.Account = cmp.Or(c.Name, c.Account)
	return about(ctx, c.forAccount, env, func(admin client.Admin, account string) (api.Link, error) { return admin.SignInLink(ctx, account) },
		func(link api.Link) [][]string { return [][]string{{link.URL}} })
}

type keyCreate struct {
	Purpose    string `default:"runner" enum:"runner,task_observer,admin" help:"runner, task_observer or admin."`
	Restricted bool   `help:"For a model's harness: no effects authorised in advance, and no browser API."`
	Label      string `placeholder:"TEXT" help:"What the key is for."`
	forAccount
}

func (c keyCreate) Run(ctx context.Context, env Env) error {
	return about(ctx, c.forAccount, env, func(admin client.Admin, account string) (api.KeyAnswer, error) {
		return admin.CreateKey(ctx, account, api.KeyRequest{Purpose: api.Purpose(c.Purpose), Restricted: c.Restricted, Label: c.Label})
	}, func(a api.KeyAnswer) [][]string { return [][]string{{"Key", a.Key.ID}, {"Secret", a.Key.Secret}} })
}

type keyList struct{ forAccount }

func (c keyList) Run(ctx context.Context, env Env) error {
	return about(ctx, c.forAccount, env, func(admin client.Admin, account string) (api.KeyList, error) { return admin.Keys(ctx, account) },
		func(list api.KeyList) [][]string {
			rows := [][]string{{"KEY", "PURPOSE", "RESTRICTED", "CREATED", "LABEL"}}
			for _, k := range list.Keys {
				rows = append(rows, []string{k.ID, string(k.Purpose), yesNo(k.Restricted), moment(k.CreatedAt), k.Label})
			}
			return rows
		})
}

type keyRevoke struct {
	ID string `arg:"" name:"key" help:"The key's id."`
	query
}

func (c keyRevoke) Run(ctx context.Context, env Env) error {
	return administer(c.query, env, func(admin client.Admin) (api.Done, error) { return api.Done{OK: true}, admin.RevokeKey(ctx, c.ID) },
		func(api.Done) [][]string { return field("Revoked", c.ID) })
}

type computerCreate struct {
	Label string `arg:"" help:"What people call it."`
	Pool  string `placeholder:"NAME" help:"The pool of executors that it lives in. Default: default."`
	displayFlags
	forAccount
}

func (c computerCreate) Run(ctx context.Context, env Env) error {
	return about(ctx, c.forAccount, env, func(admin client.Admin, account string) (api.ComputerAnswer, error) {
		return admin.CreateComputer(ctx, account, api.ComputerRequest{Label: c.Label, Pool: c.Pool, Display: c.display()})
	}, func(a api.ComputerAnswer) [][]string { return field("Computer", a.Computer.ID) })
}

type computerList struct{ forAccount }

func (c computerList) Run(ctx context.Context, env Env) error {
	return about(ctx, c.forAccount, env, func(admin client.Admin, account string) (api.ComputerList, error) {
		return admin.Computers(ctx, account)
	},
		func(list api.ComputerList) [][]string {
			rows := [][]string{{"COMPUTER", "LABEL", "POOL", "AVAILABILITY", "HELD BY"}}
			for _, m := range list.Computers {
				rows = append(rows, []string{m.ID, m.Label, m.Pool, string(m.Availability), m.RunID})
			}
			return rows
		})
}

type creditsGrant struct {
	Amount         int64  `arg:"" help:"How many credits."`
	IdempotencyKey string `aliases:"key" placeholder:"KEY" help:"The same key grants only once. Default: a new one."`
	forAccount
}

func (c creditsGrant) Run(ctx context.Context, env Env) error {
	return about(ctx, c.forAccount, env, func(admin client.Admin, account string) (api.GrantAnswer, error) {
		return admin.GrantCredits(ctx, account, api.GrantRequest{Amount: c.Amount, IdempotencyKey: cmp.Or(c.IdempotencyKey, node.RandomID("cli"))})
	}, func(a api.GrantAnswer) [][]string {
		return [][]string{{"Balance", strconv.FormatInt(a.Balance, 10)}, {"Added now", yesNo(!a.Duplicate)}}
	})
}

type runErase struct {
	oneRun
	query
}

func (c runErase) Run(ctx context.Context, env Env) error {
	return administer(c.query, env, func(admin client.Admin) (api.Done, error) { return api.Done{OK: true}, admin.EraseRun(ctx, c.ID) },
		func(api.Done) [][]string { return field("Erased", c.ID) })
}
