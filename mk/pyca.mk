# The first pyca/cryptography that we work beside, and the last with binary curves. Each has a
# folder of its own, where only the test that compares with it looks.
OTHER_PYCAS := $(VENV)/pyca43.stamp $(VENV)/pyca46.stamp
TEST_NEEDS  += $(OTHER_PYCAS)

$(OTHER_PYCAS): $(VENV)/%.stamp: tools/pins/python-%.txt | $(PYTHON_BASE)
	@$(PYTHON) tools/install_python.py $(VENV) $< --no-deps --upgrade --target $(VENV)/$*
	@touch $@
