# The core beside a RISC-V CPU. The CPU and the firmware's SHA-256 come from packages.
.PHONY: soc
soc: $(PYTHON_SOC) $(HDL_PROGRAMS) $(LLVM_TOOLS) ## Run the driver bare-metal on a simulated RISC-V CPU
	$(PY) -m sim.soc '$(CURVE)' '$(PROFILE)'

test-full: $(PYTHON_SOC)
