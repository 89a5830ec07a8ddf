package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/platform/settings"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/client"
)

// remote is the flags of every command that calls a gateway.
type remote struct {
	URL    string `env:"RAM_URL" name:"url" group:"Server" help:"The gateway. Default: from client.json."`
	APIKey string `env:"RAM_API_KEY" name:"api-key" placeholder:"KEY" group:"Server" help:"The key. Default: from client.json."`
	Data   string `env:"RAM_DATA" placeholder:"DIR" group:"Server" help:"The data folder, which holds client.json."`
}

// config is client.json under the flags. With a key of the caller's own, it names no account and no computer.
func (r remote) config() (api.ClientConfig, error) {
	var file api.ClientConfig
	if r.URL == "" || r.APIKey == "" {
		folder, err := settings.Storage{Data: r.Data}.Folder()
		if err != nil {
			return file, err
		}
		if file, err = readClientFile(folder); errors.Is(err, fs.ErrNotExist) {
			return file, fmt.Errorf("there is no %s in %s; start \"ramtrail serve\" first, or set both RAM_URL and RAM_API_KEY", api.ClientFile, folder)
		} else if err != nil {
			return file, err
		}
	}
	file.URL = cmp.Or(r.URL, file.URL)
	if key := strings.TrimSpace(r.APIKey); key != "" && key != file.Keys.Runner && key != file.Keys.Admin {
		return api.ClientConfig{URL: file.URL, Keys: api.ClientKeys{Admin: key, Runner: key}}, nil
	}
	return file, nil
}

func readClientFile(folder string) (file api.ClientConfig, err error) {
	path := filepath.Join(folder, api.ClientFile)
	text, err := os.ReadFile(path) //nolint:gosec // the user names the folder
	if err != nil {
		return file, err
	}
	if err := json.Unmarshal(text, &file); err != nil {
		return file, fmt.Errorf("%s is damaged (%w); mend it, or set both RAM_URL and RAM_API_KEY", path, err)
	}
	return file, nil
}

// runner calls the gateway as the account.
func (r remote) runner(options ...client.Option) (*client.Client, error) {
	config, err := r.config()
	if err != nil {
		return nil, err
	}
	return client.New(config.URL, cmp.Or(r.APIKey, config.Keys.Runner), options...)
}

// admin calls the gateway as its operator. The owner's runner key, which "ramtrail env" exports, stands for the admin key beside it.
func (r remote) admin() (client.Admin, error) {
	config, err := r.config()
	if local, missing := (remote{Data: r.Data}).config(); missing == nil && local.Keys.Runner == config.Keys.Admin {
		config.Keys.Admin = local.Keys.Admin
	}
	if err != nil {
		return client.Admin{}, err
	}
	c, err := client.New(config.URL, config.Keys.Admin)
	return c.Admin(), err
}

// computer is the id of the computer with this id or label. With neither, it is the owner's first or the account's only one.
func (r remote) computer(ctx context.Context, c *client.Client, named string) (string, error) {
	list, err := c.Computers(ctx)
	if err != nil {
		return "", err
	}
	// The owner's first computer may have been retired since client.json was written.
	if config, err := r.config(); err == nil && named == "" && slices.ContainsFunc(list.Computers, func(m api.Computer) bool { return m.ID == config.ComputerID }) {
		return config.ComputerID, nil
	}
	var matches, all []string
	for _, computer := range list.Computers {
		if computer.ID == named {
			return named, nil
		}
		if named == "" || strings.EqualFold(computer.Label, named) {
			matches = append(matches, computer.ID)
		}
		all = append(all, fmt.Sprintf("%s (%s)", computer.ID, computer.Label))
	}
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(all) == 0:
		return "", errors.New(`this account has no computer; add one with "ramtrail admin computer create"`)
	}
	return "", fmt.Errorf("--computer must name one of the account's computers: %s", strings.Join(all, ", "))
}

// query is the flags of a command that prints what a gateway answers.
type query struct {
	format
	remote
}

// ask calls the gateway as the account, and shows the answer.
func ask[T any](q query, env Env, call func(*client.Client) (T, error), rows func(T) [][]string) error {
	c, err := q.runner()
	if err != nil {
		return err
	}
	answer, err := call(c)
	if err != nil {
		return err
	}
	return show(q.format, env, answer, rows)
}

// show prints an answer as it is with --json, and else as a table.
func show[T any](f format, env Env, answer T, rows func(T) [][]string) error {
	if f.JSON {
		return printJSON(env.Stdout, answer)
	}
	return printTable(env.Stdout, rows(answer))
}
