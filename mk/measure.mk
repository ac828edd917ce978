# Measurements of the tests themselves, and of what a flipped bit does. See docs/verification.md.
FLIPS ?= 1000

.PHONY: coverage mutation flips

coverage: $(PYTHON_TEST) $(HDL_PROGRAMS) toy-library ## Measure line and toggle coverage of the RTL
	$(PY) sim/measure/rtl_coverage.py

mutation: $(PYTHON_TEST) $(PYTHON_SBY) $(HDL_PROGRAMS) toy-library ## Plant faults in a copy of the RTL and the microcode
	$(PY) sim/measure/mutation.py $(if $(RESUME),--resume)

flips: $(PYTHON_TEST) $(HDL_PROGRAMS) toy-library ## Flip single bits in the engine of CURVE and PROFILE
	PYTHONPATH=formal:microcode/tests $(PY) sim/tests/bit_flips.py $(CURVE) $(PROFILE) $(FLIPS)
