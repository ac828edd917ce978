# The software benchmark. AGAINST names another libkleinian.so, such as an earlier release's.
.PHONY: bench bench-software bench-protocol bench-provider bench-tables

# The pinned OpenSSL, where the tools are installed; else the system's.
PINNED_LIBCRYPTO = $(wildcard .tools/hdl/lib/libcrypto.so.3)
RUN_BENCH = KLEINIAN_LIBCRYPTO="$${KLEINIAN_LIBCRYPTO:-$(PINNED_LIBCRYPTO)}" $(BENCH_PROGRAM) \
            $(if $(AGAINST),--against '$(AGAINST)')
WITH_PROVIDER = --provider $(dir $(PROVIDER))

bench: bench-program provider ## Run the benchmarks
	$(RUN_BENCH) --studies
	$(RUN_BENCH) $(WITH_PROVIDER)

bench-software: bench-program
	$(RUN_BENCH) --studies
	$(RUN_BENCH)

bench-protocol: bench-program
	$(RUN_BENCH) --quick

bench-provider: bench-program provider
	$(RUN_BENCH) --quick $(WITH_PROVIDER)

bench-tables: $(PYTHON_BASE) bench-program provider ## Print the manual's tables of software speed, from one run
	$(RUN_BENCH) --json $(WITH_PROVIDER) > build/speed.json
	@$(FIGURES)speed < build/speed.json
