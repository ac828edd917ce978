# The core beside a RISC-V CPU. The CPU and the firmware's SHA-256 come from packages.
PYTHON_SOC := $(VENV)/soc.stamp

$(PYTHON_SOC): tools/pins/python-soc.txt | $(PYTHON_BASE)
	@$(PYTHON) tools/install_python.py $(VENV) $<
	@touch $@

.PHONY: soc
soc: $(PYTHON_SOC) $(HDL_PROGRAMS) $(LLVM_TOOLS) ## Run the driver bare-metal on a simulated RISC-V CPU
	PYTHONPATH=sim $(PY) -m soc '$(CURVE)' '$(PROFILE)'

test-full: $(PYTHON_SOC)
