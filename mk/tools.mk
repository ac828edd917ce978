# Pinned tools, installed inside the checkout. A stamp is written last, so an
# interrupted install starts again on the next run.
PYTHON ?= python3
VENV   := .venv
PY     := $(VENV)/bin/python

PYTHON_BASE := $(VENV)/base.stamp
PYTHON_TEST := $(VENV)/test.stamp
PYTHON_FPGA := $(VENV)/fpga.stamp
HDL_TOOLS   := .tools/hdl.stamp
LLVM_TOOLS  := .tools/llvm.stamp

# Other rules add what the tests must find built.
TEST_NEEDS := $(PYTHON_TEST) $(HDL_TOOLS) $(LLVM_TOOLS)

$(PYTHON_BASE): tools/pins/python-base.txt pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(PY) -m pip install --quiet -r $< --editable .
	@touch $@

$(PYTHON_TEST) $(PYTHON_FPGA): $(VENV)/%.stamp: tools/pins/python-%.txt | $(PYTHON_BASE)
	$(PY) -m pip install --quiet -r $<
	@touch $@

.tools/%.stamp: tools/pins/conda-%.txt | $(PYTHON_BASE)
	$(PY) tools/install_conda.py $< .tools/$*
	@touch $@
