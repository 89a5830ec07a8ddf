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
# The detector would only slow the simulation, which has one thread for each seed, and the PDF reader, which is WebAssembly. Lint does the vetting.
UNRACED := ./internal/dev/simulation ./services/browser-executor/internal/document
# These pass tens of megabytes through the browser's pipe, which under the detector takes about as long as an action may.
BULKY := WhateverAPageMakesLarge|ALongEventKeepsItsShape

test-unit: setup
	scripts/ensure gcc
	CGO_ENABLED=1 $(GO) test $(FLAGS) -race -vet=off -p 2 -timeout 20m -skip '$(BULKY)' $$($(GO) list ./... | grep -v $(UNRACED:.%=-e %))
	$(GO) test $(FLAGS) $(UNRACED)
	$(GO) test $(FLAGS) -run '$(BULKY)' ./internal/platform/chromium ./services/browser-executor/internal/driver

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
