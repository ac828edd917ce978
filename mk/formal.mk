# Proofs with SymbiYosys. Each formal/prove_*.py holds the jobs of one part.
.PHONY: formal formal-quick

PROVE = $(VENV)/bin/pytest -n $(JOBS) -o python_files='prove_*.py' -k '$(PROOF)' formal

formal: $(PYTHON_TEST) $(PYTHON_SBY) $(HDL_TOOLS) ## Run the proofs and their covers; PROOF= picks some by name
	$(PROVE)

formal-quick: $(PYTHON_TEST) $(PYTHON_SBY) $(HDL_TOOLS) ## The same, without those that are marked slow
	$(PROVE) -m "not slow"
