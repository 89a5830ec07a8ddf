.PHONY: eval

eval: build ## Give the configured Brain its tasks on bundled sites (ONLY=search,login picks some)
	@$(HARNESS) run $(FLAGS) ./eval -only "$(ONLY)"
