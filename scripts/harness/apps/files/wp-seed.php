<?php
const WP_INSTALLING = true;
// Installing would send a mail.
function wp_new_blog_notification() {}
require '{{.Root}}/wp-load.php';
require '{{.Root}}/wp-admin/includes/upgrade.php';

wp_install('Harbour news', '{{.App.User}}', 'admin@harbour.test', false, '', '{{.App.Password}}');
update_option('permalink_structure', '');
update_option('show_avatars', false);

$categories = array_map(fn($name) => wp_create_category($name), ['News', 'Pricing', 'Support']);
foreach (range(1, 48) as $n) {
    wp_insert_post([
        'post_author' => 1,
        'post_category' => [$categories[$n % 3]],
        'post_content' => "The text of bulletin $n.",
        'post_date' => gmdate('Y-m-d H:i:s', strtotime("2024-01-01 +$n days")),
        'post_status' => $n % 4 ? 'publish' : 'draft',
        'post_title' => "Bulletin $n",
    ]);
}
foreach (['editor1', 'editor2', 'editor3'] as $login) {
    wp_insert_user(['role' => 'author', 'user_email' => "$login@harbour.test", 'user_login' => $login, 'user_pass' => wp_generate_password()]);
}
