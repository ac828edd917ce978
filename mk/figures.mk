# The measured tables and plots of the manual.
SAMPLES ?= 1000

FIGURES = $(PY) -m tools.figures.

.PHONY: reproduce area-table routed-table route-converter software-plot

reproduce: $(PYTHON_PLOT) $(HDL_PROGRAMS) library ## Recompute the tables of the 2006 paper; SAMPLES= scalars each
	@$(FIGURES)paper --samples '$(SAMPLES)' --svg build/paper.svg

area-table: $(PYTHON_FPGA) $(HDL_PROGRAMS) library ## Write docs/results/builds.md: cycles and area of every build
	@$(FIGURES)builds

routed-table: $(PYTHON_FPGA) $(PYTHON_PLOT) $(HDL_PROGRAMS) library ## Route the designs of docs/results/routed.md, and write it
	@$(FIGURES)routed $(if $(ONLY),--only $(ONLY))

route-converter: $(PYTHON_FPGA) $(HDL_PROGRAMS) ## Route the converter of CURVE, PROFILE and SET alone
	@$(FIGURES)converter '$(CURVE)' '$(PROFILE)' $(SET)

software-plot: $(PYTHON_PLOT) bench-program ## Time each software method on K-283 and k4-149, and draw them
	$(RUN_BENCH) --json --curve K-283 --curve k4-149 > build/methods.json
	@$(FIGURES)methods < build/methods.json
