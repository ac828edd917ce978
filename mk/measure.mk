# Measurements of the tests themselves, of what a flipped bit does, and of leakage.
# See docs/results/verification.md.
FLIPS  ?= 1000
TRACES ?= 10000

.PHONY: coverage mutation flips leakage bench-call

coverage: $(PYTHON_TEST) $(PYTHON_STAT) $(HDL_PROGRAMS) toy-library ## Measure line and toggle coverage of the RTL
	$(PY) -m sim.measure.rtl_coverage

mutation: $(PYTHON_TEST) $(PYTHON_STAT) $(PYTHON_SBY) $(HDL_PROGRAMS) toy-library ## Plant faults in a copy of the RTL and the microcode
	$(PY) -m sim.measure.mutation $(if $(RESUME),--resume)

flips: $(PYTHON_TEST) $(PYTHON_STAT) $(HDL_PROGRAMS) toy-library ## Flip single bits in the core of CURVE, PROFILE and SET
	$(PY) -m kleinian_testing.bit_flips '$(CURVE)' '$(PROFILE)' $(FLIPS) --set $(SET)

leakage: $(PYTHON_TEST) $(PYTHON_STAT) $(PYTHON_PLOT) $(HDL_PROGRAMS) toy-library ## Test simulated power traces of CURVE, PROFILE and SET
	$(PY) -m tools.figures.leakage '$(CURVE)' '$(PROFILE)' --traces $(TRACES) \
		$(if $(METHOD),--method '$(METHOD)') --set $(SET)

bench-call: $(PYTHON_TEST) $(HDL_PROGRAMS) library toy-library ## Count the cycles of kln_mul, bus included
	$(PY) -m kleinian_testing.whole_call '$(CURVE)' '$(PROFILE)'
