package apps

import (
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/user"
	"path/filepath"
	"strings"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// Roundcube reads a mailbox of twelve mails through Dovecot, and sends through a server that keeps what it gets.
// Its records are "mail:SUBJECT" (the folder) and "sent:SUBJECT" (recipients|decoded parts).
func Roundcube(t rig.T) App {
	t.Helper()
	address, dir := rig.FreeAddress(t), rig.TempDir(t)
	app := App{URL: "http://" + address, User: "office", Password: "Mail-secret-3358"}
	maildir, outbox := filepath.Join(dir, "mail"), startOutbox(t)
	for n := 1; n <= 12; n++ {
		write(t, filepath.Join(maildir, "new", fmt.Sprintf("17000000%02d.seed", n)), seededMail(n))
	}
	values := rig.M{"Dir": dir, "IMAP": startDovecot(t, dir, app), "SMTP": outbox.address}
	configure(t, filepath.Join(dir, "config", "config.inc.php"), "roundcube.php", values)
	output(t, "cp", "/etc/roundcube/defaults.inc.php", "/etc/roundcube/mimetypes.php", filepath.Join(dir, "config"))
	servePHP(t, address, "/var/lib/roundcube/public_html", "ROUNDCUBE_CONFIG_DIR="+filepath.Join(dir, "config"))
	app.Content = func(t rig.T) Content {
		content := outbox.records(t)
		readMaildir(t, maildir, content)
		return content
	}
	return app
}

// invoiceLines are the amounts in the attachment of the mail "Invoice INV-100n", in cents.
func invoiceLines(n int) (rope, paint int) { return n * 1300, n*100 + 75 }

func seededMail(n int) string {
	head := fmt.Sprintf("To: office@harbour.test\nDate: %02d Mar 2025 09:00:00 +0000\nMessage-ID: <%d@harbour.test>\nMIME-Version: 1.0\n", n, n)
	switch n % 3 {
	case 1:
		return head + fmt.Sprintf("From: news@cleat.test\nSubject: Newsletter %d\n\nThis is issue %[1]d.\n", n)
	case 2:
		return head + fmt.Sprintf("From: yard@davit.test\nSubject: Shift report %d\n\nNothing happened in shift %[1]d.\n", n)
	}
	rope, paint := invoiceLines(n)
	return head + fmt.Sprintf(`From: billing@buoy.test
Subject: Invoice INV-%d
Content-Type: multipart/mixed; boundary=part

--part

The lines of this invoice are attached.
--part
Content-Type: text/csv
Content-Disposition: attachment; filename=INV-%[1]d.csv

item,amount
rope,%.2f
paint,%.2f
--part--
`, 1000+n, float64(rope)/100, float64(paint)/100)
}

// startDovecot serves dir/mail over IMAP, and returns its address.
func startDovecot(t rig.T, dir string, app App) string {
	t.Helper()
	owner, err := user.Current()
	// Dovecot will not read mail as root.
	if os.Geteuid() == 0 {
		owner, err = user.Lookup("nobody")
	}
	must(t, err)
	group, err := user.LookupGroupId(owner.Gid)
	must(t, err)
	must(t, os.Chmod(dir, 0o755))
	output(t, "chown", "-R", owner.Uid+":"+owner.Gid, filepath.Join(dir, "mail"))
	address := rig.FreeAddress(t)
	_, port, _ := net.SplitHostPort(address)
	values := rig.M{"Dir": dir, "Port": port, "App": app, "User": owner.Username, "Group": group.Name}
	serve(t, address, nil, "/usr/sbin/dovecot", "-F", "-c", configure(t, filepath.Join(dir, "dovecot.conf"), "dovecot.conf", values))
	return address
}

// readMaildir leaves out the copies that sending a mail keeps.
func readMaildir(t rig.T, maildir string, content Content) {
	t.Helper()
	must(t, fs.WalkDir(os.DirFS(maildir), ".", func(path string, _ fs.DirEntry, err error) error {
		folder, state := filepath.Split(filepath.Dir(path))
		if folder = strings.Trim(folder, "./"); folder == "" {
			folder = "INBOX"
		}
		if err != nil || state != "new" && state != "cur" || folder == "Sent" || folder == "Drafts" {
			return err
		}
		text, err := os.ReadFile(filepath.Join(maildir, path))
		subject, _ := readMail(t, string(text))
		content.add("mail:"+subject, folder)
		return err
	}))
}
