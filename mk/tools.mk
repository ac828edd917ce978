# Pinned tools, installed inside the checkout. A stamp is written last, so an
# interrupted install starts again on the next run.
PYTHON ?= python3
VENV   := .venv
PY     := $(VENV)/bin/python

# Checked here, since make runs a generator even before its first target.
ifneq ($(shell $(PYTHON) -c 'import sys; print(sys.version_info >= (3, 11))' 2>/dev/null),True)
$(error Python 3.11 or newer is needed, and $(PYTHON) is \
  $(or $(shell $(PYTHON) --version 2>/dev/null),missing). Name another, as in make PYTHON=python3.11)
endif

# KLEINIAN_TOOLS=system takes Verilator and Yosys from PATH.
export KLEINIAN_TOOLS

PYTHON_BASE := $(VENV)/base.stamp
PYTHON_TEST := $(VENV)/test.stamp
PYTHON_FPGA := $(VENV)/fpga.stamp
PYTHON_PLOT := $(VENV)/plot.stamp
PYTHON_SOC  := $(VENV)/soc.stamp
PYTHON_SBY  := $(VENV)/formal.stamp
PYTHON_STAT := $(VENV)/statistics.stamp
PYTHON_LITEX := $(VENV)/litex.stamp
HDL_TOOLS   := .tools/hdl.stamp
LLVM_TOOLS  := .tools/llvm.stamp
ICARUS      := .tools/icarus.stamp
LITEX_LIBS  := .tools/litex.stamp
ARM_TOOLS   := .tools/cross.stamp .tools/aarch64.stamp

# What a rule needs if it only runs Verilator or Yosys. HDL_TOOLS also brings the tests' OpenSSL.
HDL_PROGRAMS := $(if $(filter system,$(KLEINIAN_TOOLS)),,$(HDL_TOOLS))

# Other rules add what the tests must find built.
TEST_NEEDS := $(PYTHON_TEST) $(PYTHON_STAT) $(HDL_TOOLS) $(LLVM_TOOLS) $(ICARUS)

$(PYTHON_BASE): tools/pins/python-base.txt pyproject.toml
	@$(if $(HDL_PROGRAMS),$(PYTHON) tools/from_source.py kleinian_builder.install)
	@$(PYTHON) tools/install_python.py $(VENV) $< --editable .
	@touch $@

$(PYTHON_TEST) $(PYTHON_FPGA) $(PYTHON_PLOT) $(PYTHON_SOC) $(PYTHON_SBY) $(PYTHON_STAT) $(PYTHON_LITEX): \
    $(VENV)/%.stamp: tools/pins/python-%.txt | $(PYTHON_BASE)
	@$(PYTHON) tools/install_python.py $(VENV) $<
	@touch $@

$(HDL_TOOLS) $(LLVM_TOOLS) $(ICARUS) $(LITEX_LIBS) $(ARM_TOOLS): \
    .tools/%.stamp: tools/pins/conda-%.txt builder/kleinian_builder/install.py | $(PYTHON_BASE)
	@$(PY) -m kleinian_builder.install $*
