JS_TOOLS := scripts/tools/js

.PHONY: lint-js
lint-js: $(JS_TOOLS)/node_modules/.package-lock.json ## Lint all JavaScript, and check its types
	$(JS_TOOLS)/node_modules/.bin/eslint --config $(JS_TOOLS)/eslint.config.js --max-warnings 0 .
	$(JS_TOOLS)/node_modules/.bin/tsc --project $(JS_TOOLS)
	$(JS_TOOLS)/node_modules/.bin/tsc --project $(JS_TOOLS)/tsconfig.node.json

%/node_modules/.package-lock.json: %/package-lock.json
	@scripts/ensure npm
	cd $* && npm ci --ignore-scripts --no-audit --no-fund
