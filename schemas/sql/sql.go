// Package sql holds the tables of the read model, and the queries from which sqlc writes its code.
package sql

import _ "embed" // for Tables

// Tables makes every table and index, on SQLite and on PostgreSQL.
//
//go:embed tables.sql
var Tables string
