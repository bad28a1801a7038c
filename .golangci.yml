version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, gochecknoinits, misspell, nilerr, unconvert, unparam]
  settings:
    misspell:
      ignore-rules: [cancelled, colour]
    depguard:
      rules:
        pure:
          files:
            - "**/internal/{code,definitions,evict,fold,lineclass,mask,page,records,reduce,screen,search,sheet,shell,sieve,tokens}/*.go"
            - "!$test"
          deny:
            - { pkg: os, desc: "these packages are pure: no disk or environment" }
            - { pkg: thresh/internal/store, desc: "imports point one way" }
            - { pkg: thresh/internal/engine, desc: "imports point one way" }
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
