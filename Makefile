export CGO_ENABLED := 0
GOOS := $(shell go env GOOS)
GOARCH := $(shell go env GOARCH)
BIN := bin/thresh$(shell go env GOEXE)

.PHONY: demo build test plugin release e2e lint bench fuzz clean

# Shows a failure, a re-read, a masked secret and a retrieval, live, in a temporary folder.
demo: build
	@go run ./demo $(BIN)

build:
	go build -trimpath -ldflags '-s -w' -o $(BIN) ./cmd/thresh

test:
	go test ./...

plugin: build
	plugins/dsh/pack dist/dsh-thresh.tgz $(GOOS)/$(GOARCH)=$(BIN)

# The targets below need more than Go; .ci/run installs it.
release:
	.ci/release

e2e: plugin release
	e2e/run

lint:
	golangci-lint run
	actionlint
	pnpm install --frozen-lockfile --ignore-scripts
	pnpm lint
	pnpm typecheck

bench: build
	go run ./bench $(BENCH)

FUZZTIME ?= 2m
fuzz:
	@go test -list '^Fuzz' ./... | awk '/^Fuzz/ { names[n++] = $$1 } /^ok/ { while (n) print $$2, names[--n] }' | \
	while read -r package name; do go test -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1s $$package || exit; done

clean:
	rm -rf bin dist
