# The C library and its benchmark. They also build without the rest of the Makefile:
#     make -f mk/host.mk -f mk/registers.mk library HOST_BUILD=DIR
HOST_PYTHON ?= $(or $(PYTHON),python3)
HOST_BUILD  ?= build/host
CFLAGS      ?= -O2

HOST_WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
HOST_INCLUDES := -Ihost/include -Ihost/src -I$(HOST_BUILD)/generated
HOST_CFLAGS    = -std=gnu11 -fPIC -fvisibility=hidden -ffunction-sections -fdata-sections \
                 $(HOST_WARNINGS) $(HOST_INCLUDES) $(CPPFLAGS) $(CFLAGS)
HOST_LIBS     := -ldl -pthread

# A user's newer compiler may warn; ours may not.
test test-full: HOST_WARNINGS += -Werror

# The number would rise only if a release broke programs. libkleinian.so is a link to this file:
# linkers look for that name, and so do programs that were linked before it had a number.
SONAME := libkleinian.so.1

HOST_LIBRARY     := $(HOST_BUILD)/libkleinian.a $(HOST_BUILD)/libkleinian.so
HOST_TOY_LIBRARY := $(HOST_BUILD)/toy/libkleinian.a $(HOST_BUILD)/toy/libkleinian.so

.PHONY: library toy-library
library: $(HOST_LIBRARY) ## Build the C library in build/host
toy-library: $(HOST_TOY_LIBRARY)
TEST_NEEDS += $(HOST_LIBRARY) $(HOST_TOY_LIBRARY)

# Defines GENERATED, GENERATED_TOY and GENERATED_BENCH, the names of the generated sources.
ifeq ($(filter help clean format,$(or $(MAKECMDGOALS),help)),)
include $(HOST_BUILD)/generated/sources.mk
endif
CODEGEN_INPUTS := $(wildcard host/codegen/*/*.py model/kleinian_model/*.* model/kleinian_model/*/*.py)
$(HOST_BUILD)/generated/sources.mk: $(CODEGEN_INPUTS) mk/host.mk
	$(HOST_PYTHON) tools/from_source.py kleinian_codegen $(@D)
	@cd $(@D) && printf '%s\n' "GENERATED := $$(echo *.c)" "GENERATED_TOY := $$(echo toy/*.c)" \
	    "GENERATED_BENCH := $$(echo bench/*.c)" > $(@F)

HOST_SOURCES := $(wildcard host/src/*/*.c host/src/*/*/*.c)
HOST_OBJECTS := $(HOST_SOURCES:host/%.c=$(HOST_BUILD)/%.o) \
                $(GENERATED:%.c=$(HOST_BUILD)/generated/%.o)
HOST_TOY_OBJECTS := $(filter-out $(GENERATED_TOY:toy/%.c=$(HOST_BUILD)/generated/%.o),$(HOST_OBJECTS)) \
                    $(GENERATED_TOY:%.c=$(HOST_BUILD)/generated/%.o)

# Each output is renamed into place, so that a second make or a running program never sees half.
COMPILE = @echo "compile $<"; \
          $(CC) $(HOST_CFLAGS) -MMD -MP -MT $@ -MF $(@:.o=.d) -c $< -o $@.$$$$ && mv $@.$$$$ $@

$(HOST_BUILD)/generated/%.o: $(HOST_BUILD)/generated/%.c
	$(COMPILE)

$(HOST_BUILD)/%.o: host/%.c
	@mkdir -p $(@D)
	$(COMPILE)

$(HOST_BUILD)/libkleinian.a $(HOST_BUILD)/$(SONAME): $(HOST_OBJECTS)
$(HOST_BUILD)/toy/libkleinian.a $(HOST_BUILD)/toy/$(SONAME): $(HOST_TOY_OBJECTS)

$(HOST_BUILD)/libkleinian.a $(HOST_BUILD)/toy/libkleinian.a:
	@mkdir -p $(@D)
	@echo "archive $@"
	@$(AR) qcs $@.$$$$ $^ && mv $@.$$$$ $@

$(HOST_BUILD)/libkleinian.so $(HOST_BUILD)/toy/libkleinian.so: %/libkleinian.so: %/$(SONAME)
	@ln -sf $(SONAME) $@

$(HOST_BUILD)/$(SONAME) $(HOST_BUILD)/toy/$(SONAME):
	@mkdir -p $(@D)
	@echo "link $@"
	@$(CC) -shared $(CFLAGS) $(LDFLAGS) -Wl,-soname,$(SONAME) -Wl,--gc-sections \
	    -o $@.$$$$ $^ $(HOST_LIBS) && mv $@.$$$$ $@

BENCH_PROGRAM := $(HOST_BUILD)/kleinian-bench
BENCH_OBJECTS := $(patsubst host/%.c,$(HOST_BUILD)/%.o,$(wildcard host/bench/software/*.c)) \
                 $(GENERATED_BENCH:%.c=$(HOST_BUILD)/generated/%.o)
$(BENCH_OBJECTS): HOST_INCLUDES += -Ihost/bench/software
TEST_NEEDS += $(BENCH_PROGRAM)

$(BENCH_PROGRAM): $(BENCH_OBJECTS) $(HOST_BUILD)/libkleinian.a
	@echo "link $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--gc-sections -o $@.$$$$ $^ $(HOST_LIBS) -lm && mv $@.$$$$ $@

.PHONY: bench-program
bench-program: $(BENCH_PROGRAM)

-include $(HOST_OBJECTS:.o=.d) $(HOST_TOY_OBJECTS:.o=.d) $(BENCH_OBJECTS:.o=.d)
