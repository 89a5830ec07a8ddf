package apps

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// JupyterLab has a folder of data and settings files. Its records are "file:NAME".
// An untitled notebook is not content.
func JupyterLab(t rig.T) App {
	t.Helper()
	address, dir := rig.FreeAddress(t), rig.TempDir(t)
	app := App{URL: "http://" + address, User: "analyst", Password: "Notebook-secret-6612"}
	folder := filepath.Join(dir, "work")
	settings := "retries: 3\ntimeout: 30\n"
	for n := range 200 {
		settings += fmt.Sprintf("option_%d: %[1]d\n", n)
	}
	for name, text := range map[string]string{
		"sales.csv":    "region,units,revenue\nNorth,14,1330\nSouth,9,765\nEast,27,2160\nWest,5,575\n",
		"config.yaml":  settings + "owner: harbour-office\n",
		"obsolete.txt": "No longer needed.\n",
		"outdated.txt": "Nor is this.\n",
	} {
		write(t, filepath.Join(folder, name), text)
	}
	bin := installed(t, "jupyterlab/bin")
	host, port, _ := net.SplitHostPort(address)
	serve(t, address, []string{"PATH=" + bin + ":" + os.Getenv("PATH"), "HOME=" + dir}, filepath.Join(bin, "jupyter-lab"),
		"--ip="+host, "--port="+port, "--no-browser", "--allow-root", "--ServerApp.root_dir="+folder, "--IdentityProvider.token="+app.Password,
		"--FileContentsManager.delete_to_trash=False", "--LabApp.extension_manager=readonly",
		"--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate", "--LabApp.news_url=None")
	app.Content = func(t rig.T) Content {
		entries, err := os.ReadDir(folder)
		must(t, err)
		content := Content{}
		for _, entry := range entries {
			if !entry.IsDir() && !strings.HasPrefix(entry.Name(), "Untitled") {
				text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
				must(t, err)
				content["file:"+entry.Name()] = string(text)
			}
		}
		return content
	}
	return app
}
