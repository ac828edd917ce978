# The core in a LiteX SoC with a VexRiscv. docs/integrating/export.md describes both targets.
# Unless PROFILE is given, the core is `small`, which LiteX builds in minutes.
LITEX_OPTIONS = '$(CURVE)' '$(if $(filter file,$(origin PROFILE)),small,$(PROFILE))' $(SET)

.PHONY: litex litex-ulx3s

litex: $(PYTHON_LITEX) $(HDL_PROGRAMS) $(LLVM_TOOLS) $(LITEX_LIBS) library ## Run firmware in a simulated LiteX SoC
	$(PY) -m sim.litex_soc simulate $(LITEX_OPTIONS) --jobs $(JOBS)

litex-ulx3s: $(PYTHON_LITEX) $(PYTHON_FPGA) $(HDL_PROGRAMS) $(LLVM_TOOLS) library ## Route that SoC for a ULX3S, by LiteX's script
	$(PY) -m sim.litex_soc ulx3s $(LITEX_OPTIONS)

TEST_NEEDS += $(PYTHON_LITEX)
test-full: $(LITEX_LIBS)
