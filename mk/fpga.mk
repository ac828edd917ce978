# Bitstreams. docs/integrating/boards.md describes the variables.
BOARD ?= ulx3s-85f

FPGA_FLOW = $(PY) -m kleinian_fpga
FPGA_OPTIONS = --board '$(BOARD)' --curve '$(CURVE)' --profile '$(PROFILE)' \
	$(if $(SET),--set $(SET)) $(if $(SEED),--seed $(SEED)) \
	$(if $(CORE_MHZ),--core-mhz $(CORE_MHZ)) $(if $(CONVERTER_MHZ),--converter-mhz $(CONVERTER_MHZ))

TEST_NEEDS += $(PYTHON_FPGA)

.PHONY: area bitstream program

area: $(PYTHON_FPGA) $(HDL_PROGRAMS) ## Synthesize BOARD, CURVE and PROFILE, and print the area by module
	$(FPGA_FLOW) area $(FPGA_OPTIONS)

bitstream: $(PYTHON_FPGA) $(HDL_PROGRAMS) ## Build a bitstream for BOARD, CURVE and PROFILE
	$(FPGA_FLOW) bitstream $(FPGA_OPTIONS)

program: $(PYTHON_FPGA) $(HDL_PROGRAMS) ## Build that bitstream, and load it with openFPGALoader
	$(FPGA_FLOW) program $(FPGA_OPTIONS)
