package cluster

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

const natsNodes = 3

// NATS is three nats-server processes on deploy/nats.conf, with mutual TLS added.
type NATS struct {
	Nodes []*rig.Process

	addresses, monitors []string
	passwords           map[string]string
	cert, key           string
}

// StartNATS starts the nodes, and waits until they have a leader.
func StartNATS(t rig.T) *NATS {
	t.Helper()
	dir, program := rig.TempDir(t), rig.Tool(t, "nats-server", "github.com/nats-io/nats-server/v2")
	n := &NATS{passwords: map[string]string{"ramtrail": rand.Text(), "auditor": rand.Text(), "route": rand.Text()}}
	n.cert, n.key = writeCertificate(t, dir)
	config, err := os.ReadFile(filepath.Join(rig.Root(t), "deploy", "nats.conf"))
	must(t, err)
	config = fmt.Appendf(config, "tls { cert_file: %q, key_file: %q, ca_file: %[1]q, verify: true, timeout: 30 }\n", n.cert, n.key)
	must(t, os.WriteFile(filepath.Join(dir, "nats.conf"), config, 0o600))
	var peers, routes []string
	for i := range natsNodes {
		n.addresses, n.monitors, peers = append(n.addresses, rig.FreeAddress(t)), append(n.monitors, rig.FreeAddress(t)), append(peers, rig.FreeAddress(t))
		routes = append(routes, "nats://route:"+n.passwords["route"]+"@"+peers[i])
	}
	routeList, err := json.Marshal(routes)
	must(t, err)
	for i := range natsNodes {
		name := fmt.Sprintf("nats-%d", i+1)
		env := []string{"NATS_ROUTES=" + string(routeList)}
		for variable, value := range map[string]string{
			"NATS_NAME": name, "NATS_STORE": filepath.Join(dir, name),
			"NATS_LISTEN": n.addresses[i], "NATS_MONITOR": n.monitors[i], "NATS_CLUSTER_LISTEN": peers[i],
			"NATS_PASSWORD": n.passwords["ramtrail"], "NATS_AUDITOR_PASSWORD": n.passwords["auditor"], "NATS_ROUTE_PASSWORD": n.passwords["route"],
		} {
			env = append(env, variable+"="+strconv.Quote(value))
		}
		node := rig.NewProcess(t, name, func() *exec.Cmd {
			command := exec.Command(program, "--config", filepath.Join(dir, "nats.conf"))
			command.Env = env
			return command
		})
		node.Spawn(t)
		n.Nodes = append(n.Nodes, node)
	}
	n.AwaitHealthy(t)
	return n
}

// AwaitHealthy waits until every node has caught up.
func (n *NATS) AwaitHealthy(t rig.T) {
	t.Helper()
	for i, monitor := range n.monitors {
		rig.Eventually(t, func() error {
			if !n.Nodes[i].Running() {
				t.Fatalf("%s has ended", n.Nodes[i].Name)
			}
			answer, err := http.Get("http://" + monitor + "/healthz")
			if err != nil {
				return err
			}
			defer answer.Body.Close()
			if answer.StatusCode != http.StatusOK {
				return fmt.Errorf("%s is not healthy", n.Nodes[i].Name)
			}
			return nil
		})
	}
}

// Settings are those with which a process connects as "ramtrail" or as "auditor".
func (n *NATS) Settings(user string) map[string]string {
	var urls []string
	for _, address := range n.addresses {
		urls = append(urls, "tls://"+user+":"+n.passwords[user]+"@"+address)
	}
	return map[string]string{"RAM_NATS_URL": strings.Join(urls, ","), "RAM_NATS_CA": n.cert, "RAM_NATS_CERT": n.cert, "RAM_NATS_KEY": n.key}
}

// Connect connects as a user, until the end.
func (n *NATS) Connect(t rig.T, user string) jetstream.JetStream {
	t.Helper()
	conn, err := nats.Connect(n.Settings(user)["RAM_NATS_URL"], nats.RootCAs(n.cert), nats.ClientCert(n.cert, n.key), nats.Timeout(30*time.Second))
	must(t, err)
	t.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	must(t, err)
	return js
}

// Leader is the node that leads a stream.
func (n *NATS) Leader(t rig.T, stream string) (leader *rig.Process) {
	t.Helper()
	js := n.Connect(t, "auditor")
	defer js.Conn().Close()
	rig.Eventually(t, func() error {
		s, err := js.Stream(context.Background(), stream)
		if err != nil {
			return err
		}
		for _, leader = range n.Nodes {
			if leader.Name == s.CachedInfo().Cluster.Leader {
				return nil
			}
		}
		return fmt.Errorf("%s has no leader", stream)
	})
	return leader
}
