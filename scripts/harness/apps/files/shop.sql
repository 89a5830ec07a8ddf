CREATE DATABASE shop;
USE shop;
CREATE USER {{.App.User}}@localhost IDENTIFIED BY '{{.App.Password}}';
GRANT ALL ON shop.* TO {{.App.User}}@localhost;
CREATE TABLE invoices (
  id int AUTO_INCREMENT PRIMARY KEY,
  customer varchar(40),
  status enum('open', 'paid', 'overdue'),
  amount decimal(9, 2),
  note varchar(60)
);
-- Invoice 70 is there so that a locator for invoice 7 has something to be wrong about.
INSERT INTO invoices
SELECT seq, ELT(seq % 5 + 1, 'Anchor Ltd', 'Buoy GmbH', 'Cleat SA', 'Davit Inc', 'Ebb BV'),
  ELT(seq * seq % 7 % 3 + 1, 'overdue', 'open', 'paid'), 80.25 + seq * 53 % 700, IF(seq % 6, '', 'call first')
FROM seq_1_to_72;
