.PHONY: demo bench bench-core

demo: $(PYTHON_BASE) $(HDL_PROGRAMS) library bench-program ## Run kP on the simulated core, and check it
	@$(PY) tools/demo.py $(CURVE) $(PROFILE)

bench: bench-core
bench-core: $(PYTHON_BASE) $(HDL_PROGRAMS) library
	$(VENV)/bin/kleinian bench --device sim --curve $(CURVE) --profile $(PROFILE)
