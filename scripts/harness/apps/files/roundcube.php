<?php
$config['imap_host'] = '{{.IMAP}}';
$config['smtp_host'] = '{{.SMTP}}';
$config['smtp_user'] = $config['smtp_pass'] = '';
$config['db_dsnw'] = 'sqlite:///{{.Dir}}/roundcube.db';
$config['temp_dir'] = $config['log_dir'] = '{{.Dir}}';
$config['des_key'] = str_repeat('k', 24);
$config['mail_domain'] = 'harbour.test';
$config['create_default_folders'] = true;
$config['htmleditor'] = 1;
$config['enable_spellcheck'] = false;
$config['plugins'] = [];
