<?php
$table_prefix = 'wp_';
foreach ([
    'DB_HOST' => 'localhost:{{.Socket}}', 'DB_NAME' => 'blog', 'DB_USER' => 'blog', 'DB_PASSWORD' => 'blog',
    'WP_HOME' => '{{.App.URL}}', 'WP_SITEURL' => '{{.App.URL}}',
    // No update check, and no other request, leaves.
    'WP_HTTP_BLOCK_EXTERNAL' => true, 'AUTOMATIC_UPDATER_DISABLED' => true, 'DISABLE_WP_CRON' => true,
] as $name => $value) {
    define($name, $value);
}
require_once '{{.Root}}/wp-settings.php';
