FIGURES      := $(CURDIR)/bin/bench
ENGINE_PEERS := scripts/peers/engines
TEMPORAL     ?= $(or $(shell command -v temporal),$(TOOLS)/temporal/bin/temporal)

.PHONY: bench bench-engine bench-chart

# One after another, whatever -j says: each needs the machine to itself.
bench: ## Measure ramtrail beside its peers, and at scale
	$(MAKE) bench-browser
	$(MAKE) bench-engine
	$(MAKE) bench-scale
	$(MAKE) bench-batches
	$(MAKE) bench-jobs
	$(MAKE) bench-recipes

bench-engine: $(ENGINE_PEERS)/node_modules/.package-lock.json $(TEMPORAL) ## Measure durable steps beside DBOS, Restate and Temporal
	scripts/ensure initdb
	mkdir -p $(FIGURES)
	$(GO) -C $(ENGINE_PEERS) build $(FLAGS) -o $(TOOLS)/engines .
	$(HARNESS) run $(FLAGS) ./bench/engine -peers $(TOOLS)/engines -temporal $(TEMPORAL) -json $(FIGURES)/engine.json \
		-restate $(CURDIR)/$(ENGINE_PEERS)/node_modules/@restatedev/restate-server-*/bin/restate-server $(ARGS)

bench-chart: ## Draw docs/performance.svg from the last benchmarks
	$(HARNESS) run $(FLAGS) ./bench/chart $(FIGURES)/browser.json $(FIGURES)/engine.json > docs/performance.svg

$(TOOLS)/temporal/bin/temporal:
	@command -v micromamba >/dev/null || { echo "Put Temporal's command line on PATH, or micromamba to fetch it." >&2; exit 1; }
	micromamba create -y -q -p $(TOOLS)/temporal -c conda-forge temporalio-cli

.PHONY: bench-scale
bench-scale: build ## Measure requests, start-up, memory, audit and rebuild at 100,000 runs
	RIG_PATIENCE=15m $(HARNESS) run $(FLAGS) ./bench/scale $(ARGS)
