/* A simulated core that is reset in the middle of every PERIOD-th wait for a result. MODEL is the
 * path of the real one. */
#include <dlfcn.h>

#include <kleinian/device.h>

static void *model;
static kln_status (*real_wait)(void *context);

static kln_status wait_or_reset(void *context) {
    static unsigned waits;
    void (*reset_after)(void *, uint64_t) = dlsym(model, "kln_model_reset_after");
    if (++waits % PERIOD == 0)
        reset_after(context, 0);
    return real_wait(context);
}

void kln_model_open(kln_transport *transport, uint32_t seed) {
    model = dlopen(MODEL, RTLD_NOW);
    void (*real_open)(kln_transport *, uint32_t) = dlsym(model, "kln_model_open");
    real_open(transport, seed);
    real_wait = transport->wait;
    transport->wait = wait_or_reset;
}

void kln_model_close(void *context) {
    void (*real_close)(void *) = dlsym(model, "kln_model_close");
    real_close(context);
}
