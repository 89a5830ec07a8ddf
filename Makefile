# The product builds outside the workspace, which would hide a missing requirement.
export CGO_ENABLED := 0
GO      := GOWORK=off go
FLAGS   := -trimpath
TOOLS   := $(CURDIR)/bin/tools
BINARY  := $(CURDIR)/bin/ramtrail
# HARNESS runs go in the module that drives the built binary.
HARNESS := RAM_TEST_BINARY=$(BINARY) go -C scripts/harness

.PHONY: help build demo setup test test-unit test-e2e lint lint-go generate

help: ## List the targets
	@grep -hE '^[a-z0-9-]+:.*## ' $(MAKEFILE_LIST) | sort | awk -F ':.*## ' '{printf "%-16s %s\n", $$1, $$2}'

build: ## Build bin/ramtrail
	$(GO) build $(FLAGS) -o $(BINARY) .

demo: build ## Place an order in a bundled shop, with the real services
	@$(BINARY) demo

setup: build ## Install what the tests need: Chromium, Node, the driver, PostgreSQL, npm, curl and jq
	$(BINARY) doctor --install
	scripts/ensure initdb npm curl jq

test: test-unit test-e2e ## Run every test. With RACE=1, the unit tests and one end-to-end suite run under the race detector

# The real applications have a target of their own.
SUITES = $$(go -C scripts/harness list ./... | grep -vE '/harness/(apps$(if $(RACE),|$(RACED)))')
# A cached pass would survive a broken binary.
E2E   := test $(FLAGS) -count=1 -p 2 -timeout 30m
RACED := e2e/runs

ifndef RACE
test-unit: setup
	$(GO) test $(FLAGS) -p 2 ./...

test-e2e: setup
	$(HARNESS) $(E2E) $(SUITES)
else
# The simulation has one thread for each seed, so the detector would only slow it. Lint does the vetting.
test-unit: setup
	scripts/ensure gcc
	CGO_ENABLED=1 $(GO) test $(FLAGS) -race -vet=off -p 2 -timeout 20m $$($(GO) list ./... | grep -v /simulation)
	$(GO) test $(FLAGS) ./internal/dev/simulation

test-e2e: setup
	scripts/ensure gcc
	CGO_ENABLED=1 $(GO) build $(FLAGS) -race -o $(BINARY)-race .
	GORACE=halt_on_error=1 RAM_TEST_BINARY=$(BINARY)-race go -C scripts/harness $(E2E) ./$(RACED)
	$(HARNESS) $(E2E) $(SUITES)
endif

lint: lint-go lint-js ## Check all Go and JavaScript, and that generated code is current

# With the build's own flags it shares the build's cache.
LINT := GOFLAGS="$(GOFLAGS) $(FLAGS)" $(TOOLS)/golangci-lint run ./...

lint-go: $(TOOLS)/golangci-lint $(TOOLS)/sqlc
	$(TOOLS)/sqlc diff -f schemas/sql/sqlc.yaml
	GOWORK=off $(LINT)
	cd scripts/harness && $(LINT)
	cd scripts/peers/engines && GOWORK=off $(LINT)

generate: $(TOOLS)/sqlc ## Write the SQL code and the fact schemas anew
	$(TOOLS)/sqlc generate -f schemas/sql/sqlc.yaml
	$(GO) test $(FLAGS) ./internal/domain/catalog -update

$(TOOLS)/golangci-lint: scripts/tools/lint/go.mod
	$(GO) -C scripts/tools/lint build $(FLAGS) -o $@ github.com/golangci/golangci-lint/v2/cmd/golangci-lint

$(TOOLS)/sqlc: scripts/tools/sqlc/go.mod
	$(GO) -C scripts/tools/sqlc build $(FLAGS) -o $@ github.com/sqlc-dev/sqlc/cmd/sqlc

include $(wildcard scripts/make/*.mk)
