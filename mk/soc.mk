# The core beside a RISC-V CPU. The CPU comes from a package.
.PHONY: soc
soc: $(PYTHON_SOC) $(HDL_PROGRAMS) $(LLVM_TOOLS) ## Run the driver bare-metal on a simulated RISC-V CPU
	$(PY) -m sim.soc '$(CURVE)' '$(PROFILE)' $(SET)

test-full: $(PYTHON_SOC)
