ROWS        ?= 10000
BATCH_KILLS ?= 100

.PHONY: chaos-batch bench-batches

chaos: chaos-batch

chaos-batch: setup ## Kill real processes while a batch enters rows into a counting site (ROWS, BATCH_KILLS)
	$(HARNESS) test $(FLAGS) -count=1 -timeout 0 -v ./chaos -run TestABatchEnters -rows $(ROWS) -batch-kills $(BATCH_KILLS)

bench-batches: build scripts/peers/browsers/node_modules/.package-lock.json ## Measure large batches, and rows a second beside plain Playwright
	RIG_PATIENCE=3h $(HARNESS) run $(FLAGS) ./bench/batches $(ARGS)
