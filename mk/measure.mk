# Measurements of the tests themselves, and of what a flipped bit does. See docs/verification.md.
FLIPS ?= 1000

.PHONY: coverage mutation flips bench-call

coverage: $(PYTHON_TEST) $(HDL_PROGRAMS) toy-library ## Measure line and toggle coverage of the RTL
	$(PY) -m sim.measure.rtl_coverage

mutation: $(PYTHON_TEST) $(PYTHON_SBY) $(HDL_PROGRAMS) toy-library ## Plant faults in a copy of the RTL and the microcode
	$(PY) -m sim.measure.mutation $(if $(RESUME),--resume)

flips: $(PYTHON_TEST) $(HDL_PROGRAMS) toy-library ## Flip single bits in the engine of CURVE and PROFILE
	$(PY) -m kleinian_testing.bit_flips $(CURVE) $(PROFILE) $(FLIPS)

bench-call: $(PYTHON_TEST) $(HDL_PROGRAMS) library toy-library ## Count the cycles of kln_mul, bus included
	$(PY) -m kleinian_testing.whole_call '$(CURVE)' '$(PROFILE)'
