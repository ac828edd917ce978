# The C library. This file also works alone, with only make, a C compiler and Python:
#     make -f mk/host.mk library HOST_BUILD=DIR
HOST_PYTHON ?= $(or $(PYTHON),python3)
HOST_BUILD  ?= build/host
CFLAGS      ?= -O2

HOST_WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
HOST_INCLUDES := -Ihost/include -Ihost/src -I$(HOST_BUILD)/generated
HOST_CFLAGS    = -std=gnu11 -fPIC -fvisibility=hidden -ffunction-sections -fdata-sections \
                 $(HOST_WARNINGS) $(HOST_INCLUDES) $(CPPFLAGS) $(CFLAGS)
HOST_LIBS     := -ldl -pthread

HOST_LIBRARY     := $(HOST_BUILD)/libkleinian.a $(HOST_BUILD)/libkleinian.so
HOST_TOY_LIBRARY := $(HOST_BUILD)/toy/libkleinian.a $(HOST_BUILD)/toy/libkleinian.so

.PHONY: library toy-library
library: $(HOST_LIBRARY) ## Build the C library in build/host
toy-library: $(HOST_TOY_LIBRARY)
TEST_NEEDS += $(HOST_LIBRARY) $(HOST_TOY_LIBRARY)

# Defines GENERATED and GENERATED_TOY, the names of the generated sources.
ifeq ($(filter help clean format,$(or $(MAKECMDGOALS),help)),)
include $(HOST_BUILD)/generated/sources.mk
endif
CODEGEN_INPUTS := $(wildcard host/codegen/*/*.py model/kleinian_model/*.* \
                             microcode/*/recoding/*.py microcode/*/profiles.py)
$(HOST_BUILD)/generated/sources.mk: $(CODEGEN_INPUTS)
	PYTHONPATH=model:microcode:host/codegen $(HOST_PYTHON) -m kleinian_codegen $(@D)
	@cd $(@D) && echo GENERATED := *.c > $(@F) && echo GENERATED_TOY := toy/*.c >> $(@F)

HOST_SOURCES := $(wildcard host/src/*/*.c host/src/*/*/*.c)
HOST_OBJECTS := $(HOST_SOURCES:host/%.c=$(HOST_BUILD)/%.o) \
                $(GENERATED:%.c=$(HOST_BUILD)/generated/%.o)
HOST_TOY_OBJECTS := $(filter-out $(GENERATED_TOY:toy/%.c=$(HOST_BUILD)/generated/%.o),$(HOST_OBJECTS)) \
                    $(GENERATED_TOY:%.c=$(HOST_BUILD)/generated/%.o)

$(HOST_BUILD)/generated/%.o: $(HOST_BUILD)/generated/%.c
	$(CC) $(HOST_CFLAGS) -MMD -MP -c $< -o $@

$(HOST_BUILD)/%.o: host/%.c
	@mkdir -p $(@D)
	$(CC) $(HOST_CFLAGS) -MMD -MP -c $< -o $@

$(HOST_LIBRARY): $(HOST_OBJECTS)
$(HOST_TOY_LIBRARY): $(HOST_TOY_OBJECTS)

# Each library is renamed into place, so that a program that has the old one open lives on.
$(HOST_BUILD)/libkleinian.a $(HOST_BUILD)/toy/libkleinian.a:
	@mkdir -p $(@D)
	@echo "archive $@"
	@$(AR) qcs $@.$$$$ $^ && mv $@.$$$$ $@

$(HOST_BUILD)/libkleinian.so $(HOST_BUILD)/toy/libkleinian.so:
	@mkdir -p $(@D)
	@echo "link $@"
	@$(CC) -shared $(CFLAGS) $(LDFLAGS) -Wl,-soname,libkleinian.so -Wl,--gc-sections \
	    -o $@.$$$$ $^ $(HOST_LIBS) && mv $@.$$$$ $@

-include $(HOST_OBJECTS:.o=.d) $(HOST_TOY_OBJECTS:.o=.d)
