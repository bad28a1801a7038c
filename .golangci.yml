version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, gochecknoinits, lll, misspell, nilerr, unconvert, unparam]
  settings:
    lll:
      line-length: 120
      tab-width: 4
    misspell:
      ignore-rules: [cancelled, colour]
    # These rules hold the layers of docs/architecture.md. A denied path also covers the paths that start with it.
    depguard:
      rules:
        pure:
          files:
            - "**/internal/{call,code,definitions,evict,fold,lineclass,mask,page,provider,records,reduce,screen,search,sheet,shell,sieve,tokens}/*.go"
            - "!$test"
          deny:
            - { pkg: os, desc: "these packages are pure: no disk or environment" }
            - { pkg: thresh/internal/store, desc: "imports point one way" }
            - { pkg: thresh/internal/engine, desc: "imports point one way" }
        engine:
          files: ["**/internal/engine/*.go", "!$test"]
          deny:
            - { pkg: thresh/internal/host, desc: "the engine knows no host" }
            - { pkg: thresh/internal/hook, desc: "the engine knows no host" }
            - { pkg: thresh/internal/serve, desc: "imports point one way" }
            - { pkg: thresh/internal/replay, desc: "imports point one way" }
            - { pkg: thresh/internal/report, desc: "imports point one way" }
        hosts:
          files: ["$all", "!**/internal/host/known/*.go", "!$test"]
          list-mode: lax
          allow: [thresh/internal/host/known]
          deny:
            - { pkg: thresh/internal/host/, desc: "only host/known imports a host's folder" }
        cli:
          files: ["$all", "!**/cmd/thresh/*.go"]
          deny:
            - { pkg: thresh/internal/cli, desc: "only the command imports cli" }
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
