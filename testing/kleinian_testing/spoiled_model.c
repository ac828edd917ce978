/* A simulated core whose scalar is spoiled on its way in, so that it answers with a valid point
 * that is the wrong one. MODEL is the path of the real core. SPOIL(word, index, request) gives what
 * it receives in place of a word of the scalar; requests count from 0. */
#include <dlfcn.h>

#include <kleinian/device.h>

#include "kln_registers.h"

static void *model;
static kln_status (*real_write)(void *, uint32_t, const uint32_t *, size_t);
static unsigned request;

static kln_status spoiled_write(void *context, uint32_t offset, const uint32_t *words,
                                size_t count) {
    kln_status status = KLN_OK;
    for (; !status && count--; offset += 4) {
        uint32_t word = *words++, index = (offset - offsetof(kln_t, request.u)) / 4;
        if (index < KLN_POINT_WORDS)
            word = SPOIL(word, index, request);
        if (offset == offsetof(kln_t, request.command))
            request++;
        status = real_write(context, offset, &word, 1);
    }
    return status;
}

void kln_model_open(kln_transport *transport, uint32_t seed) {
    model = dlopen(MODEL, RTLD_NOW);
    void (*real_open)(kln_transport *, uint32_t) = dlsym(model, "kln_model_open");
    real_open(transport, seed);
    real_write = transport->write;
    transport->write = spoiled_write;
    request = 0;
}

void kln_model_close(void *context) {
    void (*real_close)(void *) = dlsym(model, "kln_model_close");
    real_close(context);
}
