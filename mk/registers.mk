# The driver's register header. For a stand-alone library, read this file after mk/host.mk.
REGISTER_HEADER := $(HOST_BUILD)/generated/kln_registers.h

$(REGISTER_HEADER): rtl/bus/kln_registers.rdl builder/kleinian_builder/register_map.py \
                    $(CODEGEN_INPUTS) | $(PYTHON_BASE)
	$(or $(PY),$(HOST_PYTHON)) tools/from_source.py kleinian_builder.register_map $(@D)

$(filter $(HOST_BUILD)/src/device/% $(HOST_BUILD)/src/options/%,$(HOST_OBJECTS)): $(REGISTER_HEADER)
