.PHONY: apps
apps: setup ## Install five real applications, and do tasks in them with a stand-in model (ARGS, such as -run Tasks/wordpress)
	scripts/harness/apps/install
	$(HARNESS) test $(FLAGS) -count=1 -timeout 25m -v ./apps $(ARGS)

.PHONY: bench-recipes
bench-recipes: setup scripts/peers/browsers/node_modules/.package-lock.json ## Measure the recipes of those tasks beside plain Playwright scripts
	scripts/harness/apps/install
	$(HARNESS) test $(FLAGS) -timeout 25m -run '^$$' -bench Recipes -benchtime 1x ./apps $(ARGS)
