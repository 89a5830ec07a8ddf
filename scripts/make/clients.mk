PYTHON_BIN   := $(TOOLS)/python/bin
PYTHON_FILES := pkg/python scripts/harness/e2e/clients/testdata/drive.py
RUFF_FLAGS   := --config pkg/python/pyproject.toml --no-cache

.PHONY: python-tools lint-python lint-typescript
setup: python-tools
lint: lint-python lint-typescript

python-tools:
	@scripts/tools/python/install

lint-python: python-tools ## Lint the Python client and its test, and check their types
	$(PYTHON_BIN)/ruff check $(RUFF_FLAGS) $(PYTHON_FILES)
	$(PYTHON_BIN)/ruff format --check $(RUFF_FLAGS) --exclude types.py $(PYTHON_FILES)
	$(PYTHON_BIN)/mypy --config-file pkg/python/pyproject.toml --cache-dir .cache/mypy pkg/python/ramtrail $(filter %.py,$(PYTHON_FILES))

# ESLint reads the same files in lint-js.
lint-typescript: scripts/tools/js/node_modules/.package-lock.json ## Check the types of the TypeScript client and its test
	scripts/tools/js/node_modules/.bin/tsc --project scripts/harness/e2e/clients/testdata
