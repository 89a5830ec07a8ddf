KILLS ?= 500

.PHONY: chaos
chaos: setup ## Kill real processes at random while runs order from a shop (KILLS)
	$(HARNESS) test $(FLAGS) -count=1 -timeout 0 -v ./chaos -run TestKills -kills $(KILLS)
