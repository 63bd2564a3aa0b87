version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - forbidigo
    - gocritic
    - intrange
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - usetesting
    - wastedassign

  exclusions:
    presets:
      - std-error-handling
    rules:
      - { linters: [forbidigo], text: fsx\.Direct, path: '_test\.go$|backend/(window/shell\.go|window/native/|tray/|internal/system/|internal/testkit/)' }

  settings:
    # A package imports only from the rows below its own. Each rule lists what its row may use, top row first.
    depguard:
      rules:
        front-doors:
          files: ["**/backend/**", "!**/backend/window/**", "!**/backend/cli/**", "!**/backend/tray/**"]
          deny:
            - { pkg: dsh-keeper/backend/cli, desc: &upwards a package imports only from the rows below its own }
            - { pkg: dsh-keeper/backend/tray, desc: *upwards }
            - { pkg: dsh-keeper/backend/window, desc: *upwards }
        keeper:
          files: ["**/backend/internal/**"]
          deny: [{ pkg: dsh-keeper/backend/keeper, desc: *upwards }]
        testkit:
          files: ["!$test", "!**/backend/internal/testkit/**"]
          deny: [{ pkg: dsh-keeper/backend/internal/testkit, desc: it is no part of the product }]
        capability:
          list-mode: lax
          files: ["**/backend/internal/capability/**", "!$test"]
          deny: [{ pkg: dsh-keeper/, desc: *upwards }]
          allow:
            # It declares no action: rewind, delete and move all ask it what a conversation did to its files.
            - dsh-keeper/backend/internal/capability/rollback
            - dsh-keeper/backend/internal/change
            - dsh-keeper/backend/internal/catalog
            - dsh-keeper/backend/internal/jsonx
            - dsh-keeper/backend/internal/store
            - dsh-keeper/backend/internal/system
            - dsh-keeper/backend/internal/dsh
            - dsh-keeper/backend/internal/bridge
            - dsh-keeper/backend/internal/fsx
            - dsh-keeper/backend/internal/lazy
            - dsh-keeper/backend/internal/wording
        change:
          list-mode: lax
          files: ["**/backend/internal/change/**", "!$test"]
          deny: [{ pkg: dsh-keeper/, desc: *upwards }]
          allow:
            - dsh-keeper/backend/internal/catalog
            - dsh-keeper/backend/internal/jsonx
            - dsh-keeper/backend/internal/store
            - dsh-keeper/backend/internal/system
            - dsh-keeper/backend/internal/dsh
            - dsh-keeper/backend/internal/bridge
            - dsh-keeper/backend/internal/fsx
            - dsh-keeper/backend/internal/lazy
            - dsh-keeper/backend/internal/wording
        catalog:
          list-mode: lax
          files: ["**/backend/internal/catalog/**", "!$test"]
          deny: [{ pkg: dsh-keeper/, desc: *upwards }]
          allow:
            - dsh-keeper/backend/internal/jsonx
            - dsh-keeper/backend/internal/store
            - dsh-keeper/backend/internal/system
            - dsh-keeper/backend/internal/dsh
            - dsh-keeper/backend/internal/bridge
            - dsh-keeper/backend/internal/fsx
            - dsh-keeper/backend/internal/lazy
            - dsh-keeper/backend/internal/wording
        store:
          list-mode: lax
          files: ["**/backend/internal/store/**", "!$test"]
          deny: [{ pkg: dsh-keeper/, desc: *upwards }]
          allow:
            # It stores nothing: the marks, the bin and the backups all keep its type.
            - dsh-keeper/backend/internal/store/label
            - dsh-keeper/backend/internal/system
            - dsh-keeper/backend/internal/dsh
            - dsh-keeper/backend/internal/bridge
            - dsh-keeper/backend/internal/fsx
            - dsh-keeper/backend/internal/lazy
            - dsh-keeper/backend/internal/wording
        system:
          list-mode: lax
          files: ["**/backend/internal/system/**", "!$test"]
          deny: [{ pkg: dsh-keeper/, desc: *upwards }]
          allow:
            - dsh-keeper/backend/internal/system/sessionbus
            - dsh-keeper/backend/internal/dsh
            - dsh-keeper/backend/internal/bridge
            - dsh-keeper/backend/internal/fsx
            - dsh-keeper/backend/internal/lazy
            - dsh-keeper/backend/internal/wording
        dsh:
          list-mode: lax
          files: ["**/backend/internal/dsh/**", "**/backend/internal/bridge/**", "!$test"]
          deny: [{ pkg: dsh-keeper/, desc: *upwards }]
          allow:
            - dsh-keeper/backend/internal/dsh
            - dsh-keeper/backend/internal/fsx
            - dsh-keeper/backend/internal/lazy
            - dsh-keeper/backend/internal/wording
        fsx:
          list-mode: lax
          files: ["**/backend/internal/fsx/**", "**/backend/internal/jsonx/**", "**/backend/internal/lazy/**", "!$test"]
          deny: [{ pkg: dsh-keeper/, desc: *upwards }]
          allow:
            - dsh-keeper/backend/internal/wording
        wording:
          list-mode: lax
          files: ["**/backend/internal/wording/**", "!$test"]
          deny: [{ pkg: dsh-keeper/, desc: *upwards }]

    forbidigo:
      analyze-types: true
      forbid:
        - { pattern: '^gjson\.Valid(Bytes)?$', msg: 'it recurses without limit, so use fsx.IsJSON' }
        - { pattern: '^fsx\.Direct$', msg: 'use the Writer of the home, which guards WSL and carries the faults of a test' }

    usetesting:
      os-mkdir-temp: false

    revive:
      enable-default-rules: true
      rules:
        - { name: unused-parameter, disabled: true }

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [dsh-keeper]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
