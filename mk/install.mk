# Installation for C users. DESTDIR stages it for a package.
PREFIX  ?= /usr/local
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' pyproject.toml)

# Both reach the shell through the environment, so that a path may hold spaces and quotes.
install install-library: export KLN_PREFIX := $(patsubst ~/%,$(HOME)/%,$(PREFIX))
install install-library: export KLN_ROOT = $(DESTDIR)$(KLN_PREFIX)

.PHONY: install install-library

install: install-library provider ## Install the C library and the OpenSSL provider under PREFIX
	install -D -m 755 -t "$$KLN_ROOT/lib/ossl-modules" $(PROVIDER)

install-library: library
	install -D -m 644 -t "$$KLN_ROOT/include" host/include/kleinian.h
	install -D -m 644 -t "$$KLN_ROOT/include/kleinian" host/include/kleinian/*.h
	install -D -m 644 -t "$$KLN_ROOT/lib" $(HOST_BUILD)/libkleinian.a
	install -D -m 755 -t "$$KLN_ROOT/lib" $(HOST_BUILD)/$(SONAME)
	ln -sf $(SONAME) "$$KLN_ROOT/lib/libkleinian.so"
	install -d "$$KLN_ROOT/lib/pkgconfig"
	{ realpath -ms -- "$$KLN_PREFIX" | sed 's/[^[:alnum:]/._+-]/\\&/g; s/^/prefix=/' && \
	  sed 's/@VERSION@/$(VERSION)/; s/@LIBS@/$(HOST_LIBS)/' host/kleinian.pc.in; \
	} > "$$KLN_ROOT/lib/pkgconfig/kleinian.pc"
	chmod 644 "$$KLN_ROOT/lib/pkgconfig/kleinian.pc"
