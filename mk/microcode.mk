# Looking into the microcode. docs/design/microcode.md describes the output.
MICROCODE_OPTIONS = --curve '$(CURVE)' --profile '$(PROFILE)' $(if $(SET),--set $(SET))

.PHONY: listing account

listing: $(PYTHON_BASE) ## Print the microcode of CURVE and PROFILE
	@$(PY) -m kleinian_microcode listing $(MICROCODE_OPTIONS)

account: $(PYTHON_BASE) ## Show where the cycles of METHOD go, and draw build/account.svg
	@$(PY) -m kleinian_microcode account $(MICROCODE_OPTIONS) --svg build/account.svg \
		$(if $(METHOD),--method '$(METHOD)')
