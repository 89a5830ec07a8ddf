package rig

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Server is one `ramtrail serve`, on a folder and an address that outlast its restarts.
type Server struct {
	*Process
	// URL is where it listens, and Data is its data folder.
	URL, Data string
	// Env is its settings. A change takes effect at the next start.
	Env map[string]string

	// Config, Admin and Owner come from client.json, once the server has been ready.
	Config Config
	Admin  Client
	Owner  Account
}

// Config is client.json.
type Config struct {
	URL        string `json:"url"`
	NATSURL    string `json:"nats_url"`
	AccountID  string `json:"account_id"`
	ComputerID string `json:"computer_id"`
	Keys       struct {
		Admin  string `json:"admin"`
		Runner string `json:"runner"`
	} `json:"keys"`
}

// Option changes a server's settings.
type Option func(env map[string]string)

// Set gives a variable a value.
func Set(name, value string) Option { return func(env map[string]string) { env[name] = value } }

// Allow lets browsers and webhooks reach a test's own sites, each a URL or a host:port.
func Allow(sites ...string) Option {
	return func(env map[string]string) {
		for _, site := range sites {
			if _, rest, isURL := strings.Cut(site, "://"); isURL {
				site, _, _ = strings.Cut(rest, "/")
			}
			env["RAM_EGRESS_ALLOW"] = strings.TrimPrefix(env["RAM_EGRESS_ALLOW"]+","+site, ",")
		}
	}
}

// Start starts a server on a new folder, and waits until it is ready.
func Start(t T, options ...Option) *Server {
	t.Helper()
	s := New(t, options...)
	s.Start(t)
	return s
}

// New prepares a server without starting it.
func New(t T, options ...Option) *Server {
	t.Helper()
	env := map[string]string{"RAM_DATA": filepath.Join(TempDir(t), "data"), "RAM_LISTEN": FreeAddress(t)}
	for _, option := range options {
		option(env)
	}
	s := &Server{URL: "http://" + env["RAM_LISTEN"], Data: env["RAM_DATA"], Env: env}
	program := Binary(t)
	s.Process = NewProcess(t, "ramtrail", func() *exec.Cmd {
		command := exec.Command(program, "serve")
		command.Env = environment(s.Env)
		return command
	})
	return s
}

// Start starts the server, unless it is running, and waits until it is ready.
func (s *Server) Start(t T) {
	t.Helper()
	s.Spawn(t)
	s.AwaitReady(t)
	if s.Config.URL != "" {
		return
	}
	Eventually(t, func() error {
		data, err := os.ReadFile(filepath.Join(s.Data, "client.json"))
		if err != nil {
			return err
		}
		return json.Unmarshal(data, &s.Config)
	})
	s.Admin = s.Client(s.Config.Keys.Admin)
	s.Owner = Account{Client: s.Client(s.Config.Keys.Runner), ID: s.Config.AccountID, ComputerID: s.Config.ComputerID, admin: s.Admin}
}

// Restart kills the server with -9, starts it again, and waits until it is ready.
func (s *Server) Restart(t T) {
	t.Helper()
	s.Kill()
	s.Start(t)
}

// AwaitReady waits for /readyz to answer 200.
func (s *Server) AwaitReady(t T) {
	t.Helper()
	Eventually(t, func() error {
		if !s.Running() {
			t.Fatalf("%s ended with code %d before it was ready", s.Name, s.Wait())
		}
		return s.Ready()
	})
}

// Ready asks /readyz once.
func (s *Server) Ready() error {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	answer, err := s.Client("").Try(ctx, http.MethodGet, "/readyz", nil)
	if err == nil && answer.Status != http.StatusOK {
		err = fmt.Errorf("%s is not ready: %s", s.Name, answer)
	}
	return err
}

// Client calls this server with a key, or with none if it is empty.
func (s *Server) Client(key string) Client { return Client{URL: s.URL, Key: key} }

// environment is this process's own, less any settings of the developer's real installation.
func environment(settings map[string]string) (env []string) {
	for _, entry := range os.Environ() {
		if !strings.HasPrefix(entry, "RAM_") || strings.HasPrefix(entry, "RAM_CHROMIUM=") {
			env = append(env, entry)
		}
	}
	for name, value := range settings {
		env = append(env, name+"="+value)
	}
	return env
}
