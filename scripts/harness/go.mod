module github.com/ramtrail/ramtrail/scripts/harness

go 1.26.0
