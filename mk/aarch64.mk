# The library, the benchmark and the provider for AArch64 Linux, by a cross compiler.
# host/tests/software/test_aarch64.py runs them under qemu.
CROSS := .tools/cross/bin/aarch64-conda-linux-gnu-

.PHONY: aarch64
aarch64: $(PYTHON_BASE) $(ARM_TOOLS) ## Cross-compile the library and the provider into build/aarch64
	@$(MAKE) --no-print-directory library toy-library bench-program provider \
	    HOST_BUILD=build/aarch64 CC=$(CROSS)gcc AR=$(CROSS)ar CFLAGS='-O2 -Werror' \
	    OPENSSL=.tools/aarch64

test-full: aarch64
