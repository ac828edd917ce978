# Proofs with SymbiYosys. Each formal/prove_*.py holds the jobs of one part.
PYTHON_FORMAL := $(VENV)/formal.stamp

$(PYTHON_FORMAL): tools/pins/python-formal.txt | $(PYTHON_BASE)
	$(PY) -m pip install --quiet -r $<
	@touch $@

.PHONY: formal

formal: $(PYTHON_TEST) $(PYTHON_FORMAL) $(HDL_TOOLS) ## Run the proofs and their covers; PROOF= picks some by name
	$(VENV)/bin/pytest -n $(JOBS) -o python_files='prove_*.py' -o pythonpath=formal -k '$(PROOF)' formal
