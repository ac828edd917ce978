# Entry points. Each part of the project keeps its rules in mk/.
.DEFAULT_GOAL := help
.DELETE_ON_ERROR:

CURVE   ?= K-163
PROFILE ?= fast
JOBS    ?= 2

include mk/tools.mk
include $(filter-out mk/tools.mk,$(wildcard mk/*.mk))

.PHONY: help test test-full test-some clean

help: ## List the targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | sort | expand -t 17

test: lint $(TEST_NEEDS) ## Install the tools, then run linters and tests
	$(VENV)/bin/pytest -n $(JOBS) -m "not slow"

test-full: lint $(TEST_NEEDS) ## The same, with every curve and profile and the long random runs
	$(VENV)/bin/pytest -n $(JOBS)

test-some: $(TEST_NEEDS) ## Run the quick tests that TESTS names, in pytest's arguments
	$(VENV)/bin/pytest -m "not slow" $(TESTS)

clean: ## Remove what was built, and keep the tools
	rm -rf build
