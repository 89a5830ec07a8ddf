.PHONY: cluster
cluster: setup ## Run the topology of docker-compose.yml as plain processes, until Ctrl-C
	$(HARNESS) run $(FLAGS) ./cmd/cluster
