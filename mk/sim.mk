# Runs on the simulated core that are not part of `make test`.
SOAK_REQUESTS ?= 1000000
WAVES         := build/waves/kp.fst

.PHONY: waves soak

waves: $(PYTHON_TEST) $(HDL_PROGRAMS) library ## Leave an FST trace of one kP in build/waves
	@mkdir -p $(dir $(WAVES))
	KLEINIAN_WAVES='$(CURVE) $(PROFILE) $(WAVES)' $(VENV)/bin/pytest -q sim/tests/test_top.py::test_waves
	@echo "the trace is $(WAVES)"

soak: $(PYTHON_TEST) $(HDL_PROGRAMS) toy-library ## Check a million requests through driver and RTL
	KLEINIAN_SOAK=$(SOAK_REQUESTS) $(VENV)/bin/pytest -qs sim/tests/test_transports.py -k soak
