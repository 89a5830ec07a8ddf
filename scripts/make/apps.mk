.PHONY: apps
apps: setup ## Install five real applications, and do tasks in them with a stand-in model (ARGS, such as -run Tasks/wordpress)
	scripts/harness/apps/install
	$(HARNESS) test $(FLAGS) -count=1 -timeout 25m -v ./apps $(ARGS)
