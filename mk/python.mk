# The benchmark of Python and the command line against C.
BENCH_LOOPS := $(HOST_BUILD)/bench-loops.so
TEST_NEEDS += $(BENCH_LOOPS)

# The loops all take the same parameters, and only ctypes calls them.
$(BENCH_LOOPS): host/bench/python/loops.c $(HOST_BUILD)/$(SONAME)
	@echo "link $@"
	@$(CC) $(HOST_CFLAGS) -fvisibility=default -Wno-unused-parameter -Wno-missing-prototypes \
	    -shared $(LDFLAGS) -o $@.$$$$ $^ && mv $@.$$$$ $@

.PHONY: bench bench-python
bench: bench-python
bench-python: $(BENCH_LOOPS) $(PYTHON_BASE)
	$(PY) host/bench/python/against_c.py $<
