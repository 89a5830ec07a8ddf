KILLS ?= 500

.PHONY: chaos
chaos: setup ## Kill real processes at random while runs order from a shop (KILLS)
	$(HARNESS) test $(FLAGS) -count=1 -timeout 0 -v ./chaos -run TestKills -kills $(KILLS)

STRIKES ?= 28

.PHONY: chaos-cluster
chaos-cluster: setup ## The same on a cluster, with NATS and PostgreSQL among the victims (STRIKES)
	$(HARNESS) test $(FLAGS) -count=1 -timeout 0 -v ./chaos -run TestACluster -strikes $(STRIKES)
