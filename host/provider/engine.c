/* The configured engine: opened on first use, and lent to one thread at a time. */
#include "provider.h"

#include <errno.h>
#include <string.h>

static pthread_mutex_t loaded_lock = PTHREAD_MUTEX_INITIALIZER;
static provider_state *loaded;

static void lock_loaded(void) {
    pthread_mutex_lock(&loaded_lock);
}

static void unlock_loaded(void) {
    pthread_mutex_unlock(&loaded_lock);
}

/* In the child of a fork, a provider's lock may be held by a thread that is gone. The library sees
 * to the device: it connects the child anew, or fails. */
static void start_child(void) {
    for (provider_state *provider = loaded; provider; provider = provider->next)
        pthread_mutex_init(&provider->lock, NULL);
    unlock_loaded();
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(lock_loaded, unlock_loaded, start_child);
}

/* The pointer goes first, so that the child of a fork never finds a device half closed. */
static void close_device(provider_state *provider) {
    kln_device *device = provider->device;
    provider->device = NULL;
    kln_device_close(device);
}

static bool open_device(provider_state *provider) {
    if (provider->device)
        return true;
    char message[256];
    kln_status status =
        kln_device_open(&provider->device, provider->address, message, sizeof message);
    return !status || FAIL(provider, status, "%s", message);
}

void engine_start(provider_state *provider) {
    pthread_mutex_init(&provider->lock, NULL);
    lock_loaded();
    provider->next = loaded;
    loaded = provider;
    unlock_loaded();
}

void engine_stop(provider_state *provider) {
    lock_loaded();
    provider_state **place = &loaded;
    while (*place != provider)
        place = &(*place)->next;
    *place = provider->next;
    unlock_loaded();
    close_device(provider);
    pthread_mutex_destroy(&provider->lock);
}

kln_engine *engine_acquire_core(provider_state *provider, const kln_curve **curve) {
    if (!provider->address) {
        FAIL(provider, KLN_ERR_NO_SLOTS, "the device is soft; set it to a core");
        return NULL;
    }
    pthread_mutex_lock(&provider->lock);
    if (open_device(provider)) {
        *curve = kln_curve_by_name(kln_device_describe(provider->device)->curve);
        return kln_device_engine(provider->device);
    }
    pthread_mutex_unlock(&provider->lock);
    return NULL;
}

kln_engine *engine_acquire(provider_state *provider, const kln_curve *curve) {
    if (!provider->address)
        return kln_software();
    const kln_curve *served;
    kln_engine *engine = engine_acquire_core(provider, &served);
    if (!engine || served == curve)
        return engine;
    if (!provider->software_for_other_curves)
        FAIL(provider, KLN_ERR_CURVE_MISMATCH,
             "%s serves %s; other_curves = soft would allow %s in software", provider->address,
             kln_device_describe(provider->device)->curve, kln_curve_name(curve));
    pthread_mutex_unlock(&provider->lock);
    return provider->software_for_other_curves ? kln_software() : NULL;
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
