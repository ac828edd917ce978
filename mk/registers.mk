# The driver's register header. For a stand-alone library, read this file after mk/host.mk.
REGISTER_HEADER := $(HOST_BUILD)/generated/kln_registers.h

$(REGISTER_HEADER): rtl/bus/kln_registers.rdl microcode/kleinian_microcode/register_map.py \
                    model/kleinian_model/commands.py | $(PYTHON_BASE)
	PYTHONPATH="model:microcode:$$PYTHONPATH" $(or $(PY),$(HOST_PYTHON)) \
	    -m kleinian_microcode.register_map $(@D)

$(filter $(HOST_BUILD)/src/device/%,$(HOST_OBJECTS)): $(REGISTER_HEADER)
