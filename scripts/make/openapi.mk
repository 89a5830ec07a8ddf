.PHONY: generate-docs
generate: generate-docs
generate-docs: ## Write the OpenAPI documents and the page of settings anew
	$(GO) test $(FLAGS) ./internal/dev/openapi ./internal/platform/settings -update
