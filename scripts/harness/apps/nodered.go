package apps

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// NodeRED has one flow of three nodes, and no sign-in. Its records are "code:NODE", "place:NODE" (x,y) and "wires:NODE", as deployed.
func NodeRED(t rig.T) App {
	t.Helper()
	address, dir := rig.FreeAddress(t), rig.TempDir(t)
	_, port, _ := net.SplitHostPort(address)
	flows := configure(t, filepath.Join(dir, "flows.json"), "flows.json", nil)
	settings := configure(t, filepath.Join(dir, "settings.json"), "node-red.json", rig.M{"Port": port})
	serve(t, address, nil, "node", installed(t, "node-red/node_modules/node-red/red.js"), "--userDir", dir, "--settings", settings)
	return App{URL: "http://" + address, Content: func(t rig.T) Content {
		text, err := os.ReadFile(flows)
		must(t, err)
		var nodes []struct {
			Name, Func string
			X, Y       float64
			Wires      [][]string
		}
		must(t, json.Unmarshal(text, &nodes))
		content := Content{}
		for _, node := range nodes {
			content.add("code:"+node.Name, node.Func)
			content.add("place:"+node.Name, fmt.Sprintf("%.0f,%.0f", node.X, node.Y))
			content.add("wires:"+node.Name, fmt.Sprint(node.Wires))
		}
		return content
	}}
}
