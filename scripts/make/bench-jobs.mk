# ARGS takes -only runs,page,disk,share,soak, -rounds N and each work's size: see -help.
.PHONY: bench-jobs
bench-jobs: build scripts/peers/browsers/node_modules/.package-lock.json ## Measure whole jobs beside plain Playwright, a step's disk, and a soak
	RIG_PATIENCE=15m $(HARNESS) run $(FLAGS) ./bench/jobs $(ARGS)
