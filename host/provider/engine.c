/* The configured engine: opened on first use, and lent to one thread at a time. */
#include "provider.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static void close_device(provider_state *provider) {
    kln_device_close(provider->device);
    provider->device = NULL;
}

static bool open_device(provider_state *provider) {
    /* After a fork, two processes would take each other's results. */
    if (provider->device && provider->device_owner != getpid())
        close_device(provider);
    if (provider->device)
        return true;
    char message[256];
    kln_status status =
        kln_device_open(&provider->device, provider->address, message, sizeof message);
    provider->device_owner = getpid();
    return !status || FAIL(provider, status, "%s", message);
}

kln_engine *engine_acquire(provider_state *provider, const kln_curve *curve) {
    if (!provider->address)
        return kln_software();
    pthread_mutex_lock(&provider->lock);
    kln_engine *engine = NULL;
    if (open_device(provider)) {
        const char *served = kln_device_describe(provider->device)->curve;
        if (kln_curve_by_name(served) == curve)
            return kln_device_engine(provider->device);
        if (provider->software_for_other_curves)
            engine = kln_software();
        else
            FAIL(provider, KLN_ERR_CURVE_MISMATCH,
                 "%s serves %s; other_curves = soft would allow %s in software", provider->address,
                 served, kln_curve_name(curve));
    }
    pthread_mutex_unlock(&provider->lock);
    return engine;
}

/* The file is opened for each line, so that it can be rotated, and shared between processes. */
static int log_operation(const provider_state *provider, const char *operation,
                         const kln_curve *curve, const char *engine, kln_status status) {
    FILE *file = fopen(provider->log_path, "ae");
    if (file)
        fprintf(file, "%s %s %s: %s\n", operation, kln_curve_name(curve), engine,
                kln_status_string(status));
    return (file && !fclose(file)) ||
           FAIL(provider, REASON_LOG, "%s: %s", provider->log_path, strerror(errno));
}

int engine_release(provider_state *provider, kln_engine *engine, const char *operation,
                   const kln_curve *curve, kln_status status) {
    const char *name = "soft";
    if (engine != kln_software()) {
        name = provider->address;
        if (status >= KLN_ERR_TIMEOUT)
            close_device(provider); /* the next operation finds a board that was plugged in again */
        pthread_mutex_unlock(&provider->lock);
    }
    if (status && status != KLN_ERR_SIGNATURE)
        FAIL(provider, status, "%s on %s by %s", operation, kln_curve_name(curve), name);
    bool logged = !provider->log_path || log_operation(provider, operation, curve, name, status);
    return logged && !status;
}
