# The OpenSSL provider. OPENSSL is a prefix with the headers and library of any OpenSSL 3; the
# module that comes out loads in all of them. OPENSSL=/usr spares downloading the HDL tools.
OPENSSL ?= .tools/hdl

OPENSSL_NEEDS  := $(if $(filter .tools/hdl,$(OPENSSL)),$(HDL_TOOLS))
OPENSSL_CFLAGS := $(if $(filter /usr,$(OPENSSL)),,-isystem $(OPENSSL)/include)
OPENSSL_LIBS   := -L$(OPENSSL)/lib -lcrypto

PROVIDER         := $(HOST_BUILD)/ossl-modules/kleinian.so
PROVIDER_OBJECTS := $(patsubst host/%.c,$(HOST_BUILD)/%.o,$(wildcard host/provider/*.c))
TEST_NEEDS += $(PROVIDER)

.PHONY: provider
provider: $(PROVIDER) ## Build the OpenSSL provider in build/host/ossl-modules

$(PROVIDER_OBJECTS): HOST_CFLAGS += $(OPENSSL_CFLAGS)
$(PROVIDER_OBJECTS): | $(OPENSSL_NEEDS)

# The library is linked in and hidden, so the module stands alone and exports its entry point only.
$(PROVIDER): $(PROVIDER_OBJECTS) $(HOST_BUILD)/libkleinian.a
	@mkdir -p $(@D)
	@echo "link $@"
	@$(CC) -shared $(CFLAGS) $(LDFLAGS) -Wl,--gc-sections -Wl,--exclude-libs,ALL -o $@.$$$$ $^ \
	    $(OPENSSL_LIBS) $(HOST_LIBS) && mv $@.$$$$ $@

-include $(PROVIDER_OBJECTS:.o=.d)
