version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - gosec
    - intrange
    - misspell
    - nolintlint
    - revive
    - rowserrcheck
    - sqlclosecheck
    - unconvert
    - usestdlibvars
  settings:
    misspell:
      ignore-rules: [cancelled, cancelling, eliminacion, momento]
    nolintlint:
      require-explanation: true
      require-specific: true
      allow-unused: true
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker)$
          msg: a pure package takes the time as an argument
    depguard:
      rules:
        libraries:
          files: ["**/pkg/**", "**/streams/**", "**/schemas/**", "${config-path}/internal/**"]
          deny:
            - pkg: github.com/ramtrail/ramtrail/services
              desc: only main imports the services
        gateway:
          files: ["**/services/gateway/**"]
          deny:
            - { pkg: github.com/ramtrail/ramtrail/services/scheduler, desc: &apart services meet only in NATS }
            - { pkg: github.com/ramtrail/ramtrail/services/browser-executor, desc: *apart }
            - { pkg: github.com/ramtrail/ramtrail/services/projector, desc: *apart }
        scheduler:
          files: ["**/services/scheduler/**"]
          deny:
            - { pkg: github.com/ramtrail/ramtrail/services/gateway, desc: *apart }
            - { pkg: github.com/ramtrail/ramtrail/services/browser-executor, desc: *apart }
            - { pkg: github.com/ramtrail/ramtrail/services/projector, desc: *apart }
        executor:
          files: ["**/services/browser-executor/**"]
          deny:
            - { pkg: github.com/ramtrail/ramtrail/services/gateway, desc: *apart }
            - { pkg: github.com/ramtrail/ramtrail/services/scheduler, desc: *apart }
            - { pkg: github.com/ramtrail/ramtrail/services/projector, desc: *apart }
        projector:
          files: ["**/services/projector/**"]
          deny:
            - { pkg: github.com/ramtrail/ramtrail/services/gateway, desc: *apart }
            - { pkg: github.com/ramtrail/ramtrail/services/scheduler, desc: *apart }
            - { pkg: github.com/ramtrail/ramtrail/services/browser-executor, desc: *apart }
        # The layers of internal/, from the top. Each imports only those below it.
        layer-cli:
          files: ["**/internal/cli/**", "!$test"]
          deny:
            - { pkg: github.com/ramtrail/ramtrail/internal/dev, desc: &down imports point down the layers }
        layer-ops:
          files: ["**/internal/ops/**", "!$test"]
          deny:
            - { pkg: github.com/ramtrail/ramtrail/internal/dev, desc: *down }
            - { pkg: github.com/ramtrail/ramtrail/internal/cli, desc: *down }
        layer-usecase:
          files: ["**/internal/usecase/**", "!$test"]
          deny:
            - { pkg: github.com/ramtrail/ramtrail/internal/dev, desc: *down }
            - { pkg: github.com/ramtrail/ramtrail/internal/cli, desc: *down }
            - { pkg: github.com/ramtrail/ramtrail/internal/ops, desc: *down }
        layer-store:
          files: ["**/internal/store/**", "!$test"]
          deny:
            - { pkg: github.com/ramtrail/ramtrail/internal/dev, desc: *down }
            - { pkg: github.com/ramtrail/ramtrail/internal/cli, desc: *down }
            - { pkg: github.com/ramtrail/ramtrail/internal/ops, desc: *down }
            - { pkg: github.com/ramtrail/ramtrail/internal/usecase, desc: *down }
        layer-platform:
          files: ["**/internal/platform/**", "!$test"]
          deny:
            - { pkg: github.com/ramtrail/ramtrail/internal/dev, desc: *down }
            - { pkg: github.com/ramtrail/ramtrail/internal/cli, desc: *down }
            - { pkg: github.com/ramtrail/ramtrail/internal/ops, desc: *down }
            - { pkg: github.com/ramtrail/ramtrail/internal/usecase, desc: *down }
            - { pkg: github.com/ramtrail/ramtrail/internal/store, desc: *down }
        layer-domain:
          files: ["**/internal/domain/**", "!$test"]
          deny:
            - { pkg: github.com/ramtrail/ramtrail/internal/dev, desc: *down }
            - { pkg: github.com/ramtrail/ramtrail/internal/cli, desc: *down }
            - { pkg: github.com/ramtrail/ramtrail/internal/ops, desc: *down }
            - { pkg: github.com/ramtrail/ramtrail/internal/usecase, desc: *down }
            - { pkg: github.com/ramtrail/ramtrail/internal/store, desc: *down }
            - { pkg: github.com/ramtrail/ramtrail/internal/platform, desc: *down }
        layer-services:
          files: ["**/services/**", "!$test"]
          deny:
            - { pkg: github.com/ramtrail/ramtrail/internal/dev, desc: *down }
            - { pkg: github.com/ramtrail/ramtrail/internal/cli, desc: *down }
        pure:
          files:
            - "**/internal/domain/**"
            - "**/pkg/{api,browser,fault}/*.go"
            - "!$test"
          deny:
            - { pkg: os, desc: &pure this package decides and does no I/O }
            - { pkg: net/http, desc: *pure }
            - { pkg: database/sql, desc: *pure }
            - { pkg: context, desc: *pure }
            - { pkg: sync, desc: *pure }
            - { pkg: log, desc: *pure }
            - { pkg: math/rand, desc: *pure }
            - { pkg: crypto/rand, desc: *pure }
            - { pkg: github.com/nats-io, desc: *pure }
  exclusions:
    generated: lax
    presets: [std-error-handling]
    rules:
      # The clock is forbidden in the pure packages alone.
      - linters: [forbidigo]
        path-except: ^(internal/domain|pkg/(api|browser|fault))/
      - linters: [forbidigo]
        path: _test\.go$
      # The pure packages may not import net/http, which has the names of the methods.
      - linters: [usestdlibvars]
        path: ^(internal/domain|pkg/(api|browser|fault))/
      # Tests make these slips on purpose.
      - linters: [misspell]
        path: _test\.go$
        text: "`(defualt|nmae)`"
      # fact.Fact documents this method once.
      - linters: [revive]
        text: exported method \w+\.Type should have comment
      # Tests start programs, read files and pick numbers of their own choosing.
      - linters: [gosec]
        path: (_test\.go$|scripts/)

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/ramtrail/ramtrail]
