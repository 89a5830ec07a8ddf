FUZZTIME ?= 30s

.PHONY: fuzz
fuzz: ## Run each fuzzer for FUZZTIME. `make test` runs their seeds
	@set -e; for file in $$(git grep -l '^func Fuzz' -- '*_test.go' ':!scripts'); do \
		for name in $$(grep -oE '^func Fuzz\w*' $$file | cut -c6-); do \
			$(GO) test $(FLAGS) -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) ./$$(dirname $$file); \
		done; \
	done
