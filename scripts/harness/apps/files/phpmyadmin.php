<?php
$cfg['Servers'][1] = ['auth_type' => 'cookie', 'host' => 'localhost', 'socket' => '{{.Socket}}'];
$cfg['blowfish_secret'] = str_repeat('k', 32);
$cfg['TempDir'] = '{{.Dir}}';
$cfg['VersionCheck'] = false;
$cfg['SendErrorReports'] = 'never';
