JS_TOOLS := scripts/tools/js

.PHONY: lint-js
lint-js: $(JS_TOOLS)/node_modules/.package-lock.json ## Lint all JavaScript, and check the types of what ships
	$(JS_TOOLS)/node_modules/.bin/eslint --config $(JS_TOOLS)/eslint.config.js --max-warnings 0 .
	$(JS_TOOLS)/node_modules/.bin/tsc --project $(JS_TOOLS)

$(JS_TOOLS)/node_modules/.package-lock.json: $(JS_TOOLS)/package-lock.json
	cd $(JS_TOOLS) && npm ci --ignore-scripts --no-audit --no-fund
