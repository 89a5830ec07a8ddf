package apps

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// PHPMyAdmin has the database "shop", whose table "invoices" takes three pages.
// Its records are "invoice:ID" (customer|status|amount|note) and "table:NAME".
func PHPMyAdmin(t rig.T) App {
	t.Helper()
	address, db, root := rig.FreeAddress(t), startMariaDB(t), copyOf(t, "/usr/share/phpmyadmin")
	app := App{URL: "http://" + address, User: "clerk", Password: "Table-secret-9024"}
	dir := rig.TempDir(t)
	values := rig.M{"Dir": dir, "Socket": db.socket, "App": app}
	db.query(t, "source "+configure(t, filepath.Join(dir, "shop.sql"), "shop.sql", values))

	paths := filepath.Join(root, "libraries", "vendor_config.php")
	text, err := os.ReadFile(paths)
	must(t, err)
	own := configure(t, filepath.Join(dir, "config.inc.php"), "phpmyadmin.php", values)
	write(t, paths, strings.ReplaceAll(string(text), "/etc/phpmyadmin/config.inc.php", own))
	servePHP(t, address, root)
	app.Content = func(t rig.T) Content {
		return db.records(t, `SELECT CONCAT('invoice:', id), customer, status, amount, note FROM shop.invoices;
			SELECT CONCAT('table:', table_name), table_type FROM information_schema.tables WHERE table_schema = 'shop'`)
	}
	return app
}
