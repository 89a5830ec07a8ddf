package apps

import (
	"os/user"
	"path/filepath"
	"strings"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// mariaDB is a database server that listens on a socket alone.
type mariaDB struct{ socket string }

func startMariaDB(t rig.T) mariaDB {
	t.Helper()
	me, err := user.Current()
	must(t, err)
	dir := rig.TempDir(t)
	db := mariaDB{socket: filepath.Join(dir, "socket")}
	options := []string{"--no-defaults", "--user=" + me.Username, "--datadir=" + filepath.Join(dir, "data"),
		"--innodb-flush-log-at-trx-commit=0", "--innodb-log-file-size=8M"}
	output(t, "mariadb-install-db", append(options, "--skip-test-db")...)
	serve(t, db.socket, nil, "/usr/sbin/mariadbd", append(options, "--socket="+db.socket, "--skip-networking")...)
	return db
}

// query returns a line for each row, with tabs between its columns.
func (db mariaDB) query(t rig.T, sql string) string {
	t.Helper()
	return output(t, "mariadb", "--no-defaults", "--socket="+db.socket, "--batch", "--skip-column-names", "--execute="+sql)
}

// records reads rows whose first column names them. Rows with one name are all kept.
func (db mariaDB) records(t rig.T, sql string) Content {
	t.Helper()
	content := Content{}
	for row := range strings.Lines(db.query(t, sql)) {
		name, value, _ := strings.Cut(strings.TrimSuffix(row, "\n"), "\t")
		content.add(name, strings.ReplaceAll(value, "\t", "|"))
	}
	return content
}

// add keeps a second record of one name apart from the first, so that something done twice shows.
func (c Content) add(name, value string) {
	if _, taken := c[name]; taken {
		c.add(name+" again", value)
		return
	}
	c[name] = value
}
