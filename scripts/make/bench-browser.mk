BROWSER_PEERS := scripts/peers/browsers

# ARGS takes --samples N, --only WORDS (of a work's name) and --json FILE.
.PHONY: bench-browser
bench-browser: build $(BROWSER_PEERS)/node_modules/.package-lock.json ## Measure the browser API beside agent-browser, playwright-mcp and bare CDP
	node $(BROWSER_PEERS)/bench.js --binary $(BINARY) $(ARGS)
