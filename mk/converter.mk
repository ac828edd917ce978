# The figures of docs/paper.md and docs/converter.md.
SAMPLES ?= 1000

.PHONY: reproduce route-converter

reproduce: $(PYTHON_BASE) $(HDL_PROGRAMS) library ## Recompute the tables of the 2006 paper; SAMPLES= scalars each
	@$(PY) tools/reproduce.py --samples '$(SAMPLES)' --svg build/paper.svg

route-converter: $(PYTHON_FPGA) $(HDL_PROGRAMS) ## Route the converter of CURVE and PROFILE alone
	@$(PY) tools/route_converter.py '$(CURVE)' '$(PROFILE)'
