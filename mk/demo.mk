.PHONY: demo

demo: $(PYTHON_BASE) $(HDL_PROGRAMS) library ## Run kP on the simulated core, and check it
	@$(PY) tools/demo.py $(CURVE) $(PROFILE)
