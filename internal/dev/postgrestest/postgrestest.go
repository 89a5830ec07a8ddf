//go:build unix

// Package postgrestest starts the machine's PostgreSQL for a test, with its own defaults.
package postgrestest

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
)

const patience = 2 * time.Minute

// T is the part of testing.TB that a server needs.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// Server is one PostgreSQL on loopback. Its data and its address outlast a Stop.
type Server struct {
	URL string

	t                   T
	programs, dir, port string
	// as is who runs it, where the tests run as root: PostgreSQL refuses to.
	as      *syscall.Credential
	running *exec.Cmd
}

// Start makes a database and serves it until the test ends.
func Start(t T) *Server {
	t.Helper()
	s := &Server{t: t}
	s.must(s.prepare())
	out, err := s.command("initdb", "--no-sync", "--auth=trust", "--username=ramtrail", "--encoding=UTF8", "--locale=C", s.dir).CombinedOutput()
	if err != nil {
		t.Fatalf("initdb: %v\n%s", err, out)
	}
	t.Cleanup(s.Stop)
	s.Start()
	return s
}

func (s *Server) prepare() (err error) {
	if s.programs, err = programs(); err != nil {
		return err
	}
	if s.dir, err = os.MkdirTemp("", "ramtrail-postgres-"); err != nil {
		return err
	}
	s.t.Cleanup(func() { _ = os.RemoveAll(s.dir) })
	probe, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	_, s.port, _ = net.SplitHostPort(probe.Addr().String())
	s.URL = "postgres://ramtrail@127.0.0.1:" + s.port + "/postgres?sslmode=disable"
	if err := probe.Close(); err != nil || os.Geteuid() != 0 {
		return err
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return err
	}
	uid, _ := strconv.ParseUint(nobody.Uid, 10, 32)
	gid, _ := strconv.ParseUint(nobody.Gid, 10, 32)
	s.as = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	return os.Chown(s.dir, int(s.as.Uid), int(s.as.Gid))
}

// programs is the folder of initdb. scripts/ensure looks in the same places.
func programs() (string, error) {
	if path, err := exec.LookPath("initdb"); err == nil {
		return filepath.Dir(path), nil
	}
	for _, pattern := range []string{"/usr/lib/postgresql/*/bin", "/opt/homebrew/opt/postgresql*/bin", "/usr/local/opt/postgresql*/bin"} {
		if found, _ := filepath.Glob(pattern + "/initdb"); len(found) > 0 {
			return filepath.Dir(found[len(found)-1]), nil
		}
	}
	return "", errors.New("PostgreSQL is not installed; 'make setup' installs it")
}

func (s *Server) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(s.programs, program), args...) //nolint:gosec // the machine's own PostgreSQL
	command.Dir, command.SysProcAttr = s.dir, &syscall.SysProcAttr{Credential: s.as}
	return command
}

// Start serves, unless it does already, and returns once a client can connect.
func (s *Server) Start() {
	if s.running != nil {
		return
	}
	log, err := os.Create(filepath.Join(s.dir, "server.log"))
	s.must(err)
	defer log.Close()
	command := s.command("postgres", "-D", s.dir, "-p", s.port, "-c", "listen_addresses=127.0.0.1", "-c", "unix_socket_directories=")
	command.Stdout, command.Stderr = log, log
	s.must(command.Start())
	s.running = command
	for giveUp := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		conn, err := pgx.Connect(context.Background(), s.URL)
		if err == nil {
			s.must(conn.Close(context.Background()))
			return
		} else if time.Now().After(giveUp) {
			said, _ := os.ReadFile(log.Name())
			s.must(fmt.Errorf("%w\n%s", err, strings.TrimSpace(string(said))))
		}
	}
}

// Stop ends the server as a crash would: the next start recovers from its log.
func (s *Server) Stop() {
	if s.running != nil {
		_ = s.running.Process.Signal(syscall.SIGQUIT)
		_ = s.running.Wait()
		s.running = nil
	}
}

func (s *Server) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("PostgreSQL: %v", err)
	}
}
