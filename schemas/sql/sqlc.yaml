version: "2"
sql:
  # The queries keep to what SQLite runs too.
  - engine: postgresql
    schema: tables.sql
    queries: [reads.sql, writes.sql]
    gen:
      go:
        package: queries
        out: ../../internal/store/readmodel/queries
        omit_unused_structs: true
        omit_sqlc_version: true
        rename:
          ramtrail_checkpoint: Checkpoint
          ramtrail_head: Head
          ramtrail_account: Account
