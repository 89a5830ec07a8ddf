package apps

import (
	"path/filepath"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// WordPress has 48 posts in three categories, and three authors.
// Its records are "post:TITLE" (status|categories|text), "file:TITLE", "user:LOGIN" (address|roles) and "category:NAME".
func WordPress(t rig.T) App {
	t.Helper()
	address, db, root := rig.FreeAddress(t), startMariaDB(t), copyOf(t, "/usr/share/wordpress")
	app := App{URL: "http://" + address, User: "admin", Password: "Blog-secret-4471"}
	db.query(t, `CREATE DATABASE blog; CREATE USER blog@localhost IDENTIFIED BY 'blog'; GRANT ALL ON blog.* TO blog@localhost`)
	values := rig.M{"Root": root, "Socket": db.socket, "App": app}
	configure(t, filepath.Join(root, "wp-config.php"), "wp-config.php", values)
	output(t, "php", configure(t, filepath.Join(rig.TempDir(t), "seed.php"), "wp-seed.php", values))
	servePHP(t, address, root)
	app.Content = func(t rig.T) Content { return db.records(t, wordPressContent) }
	return app
}

// An empty post that the editor makes as it opens is not content.
const wordPressContent = `USE blog;
SELECT CONCAT('post:', post_title), post_status,
  (SELECT IFNULL(GROUP_CONCAT(name), '') FROM wp_term_relationships JOIN wp_term_taxonomy USING (term_taxonomy_id) JOIN wp_terms USING (term_id) WHERE object_id = ID),
  post_content FROM wp_posts WHERE post_type IN ('post', 'page') AND post_status <> 'auto-draft' ORDER BY ID;
SELECT CONCAT('file:', post_title), post_mime_type FROM wp_posts WHERE post_type = 'attachment' ORDER BY ID;
SELECT CONCAT('user:', user_login), user_email, meta_value FROM wp_users JOIN wp_usermeta ON user_id = ID WHERE meta_key = 'wp_capabilities' ORDER BY ID;
SELECT CONCAT('category:', name), slug FROM wp_terms JOIN wp_term_taxonomy USING (term_id) WHERE taxonomy = 'category' ORDER BY term_id`
