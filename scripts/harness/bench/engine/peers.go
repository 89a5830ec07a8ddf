package main

import (
	"net"
	"os"
	"os/exec"
	"time"

	"github.com/ramtrail/ramtrail/internal/dev/postgrestest"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// A peer's server runs on loopback with its own defaults, which sync every step.
// Each function returns the arguments of the peers' program, and a way to stop the server.

func startPostgres(t rig.T) ([]string, func()) {
	server := postgrestest.Start(t)
	return []string{"dbos", server.URL}, server.Stop
}

func startRestate(t rig.T) ([]string, func()) {
	node, admin, ingress := rig.FreeAddress(t), rig.FreeAddress(t), rig.FreeAddress(t)
	return []string{"restate", admin, ingress}, startServer(t, ingress, *restate, nil,
		"RESTATE_DISABLE_TELEMETRY=true", "RESTATE_BASE_DIR="+rig.TempDir(t), "RESTATE_BIND_IP=127.0.0.1", "RESTATE_BIND_ADDRESS="+node,
		"RESTATE_ADVERTISED_ADDRESS=http://"+node, "RESTATE_ADMIN__BIND_ADDRESS="+admin, "RESTATE_INGRESS__BIND_ADDRESS="+ingress)
}

func startTemporal(t rig.T) ([]string, func()) {
	address := rig.FreeAddress(t)
	ip, port, _ := net.SplitHostPort(address)
	return []string{"temporal", address}, startServer(t, address, *temporal,
		[]string{"server", "start-dev", "--headless", "--ip", ip, "--port", port, "--db-filename", rig.TempDir(t) + "/temporal.db", "--log-level", "never"})
}

func startServer(t rig.T, address, program string, args []string, env ...string) (stop func()) {
	server := rig.NewProcess(t, program, func() *exec.Cmd {
		command := exec.Command(program, args...)
		command.Env = append(os.Environ(), env...)
		return command
	})
	server.Spawn(t)
	rig.Eventually(t, func() error {
		conn, err := net.Dial("tcp", address)
		if err == nil {
			err = conn.Close()
		}
		return err
	})
	// What a server still does at start-up is not to count against it.
	time.Sleep(3 * time.Second)
	return server.Kill
}
