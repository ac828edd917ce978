/* The choice among the back ends, and the context of a curve on one. */
#include "core/bytes.h"
#include "software/context.h"

#if KLN_FULL
#include <stdlib.h>
#endif

/* What kln_software gives if KLEINIAN_BACKEND names no back end that runs here. */
static const kln_engine_ops refusing_ops = KLN_SOFTWARE_OPS("none");
static kln_engine refusing_engine = {&refusing_ops};

kln_status kln_software_accepts(kln_engine *engine, const kln_curve *curve) {
    (void)curve;
    return KLN_FULL && engine == &refusing_engine ? KLN_ERR_BACKEND : KLN_OK;
}

static void set_context(kln_context *c, size_t backend, const kln_curve *curve) {
    c->curve = curve;
    c->group = kln_groups[curve->index];
    c->field = c->group->field;
    c->kernel = c->field->kernels[backend];
}

kln_status kln_context_init(kln_context *c, kln_engine *engine, const kln_curve *curve) {
    if (!engine || !curve)
        return KLN_ERR_ARGUMENT;
    if (engine->ops->accepts != kln_software_accepts)
        return KLN_ERR_UNSUPPORTED;
    kln_status status = kln_software_accepts(engine, curve);
    if (!status)
        set_context(c, ((const kln_backend *)engine)->index, curve);
    return status;
}

void kln_context_default(kln_context *c, const kln_curve *curve) {
    if (!KLN_FULL || kln_context_init(c, kln_software(), curve))
        set_context(c, 0, curve);
}

/* A probe may trap to a hypervisor, so it runs once. Threads that race store the same answer. */
static bool is_present(kln_backend *backend) {
#if KLN_FULL
    int probed = __atomic_load_n(&backend->probed, __ATOMIC_RELAXED);
    if (probed == KLN_UNPROBED) {
        probed = backend->runs_here && backend->runs_here() ? KLN_PRESENT : KLN_ABSENT;
        __atomic_store_n(&backend->probed, probed, __ATOMIC_RELAXED);
    }
    return probed == KLN_PRESENT;
#else
    return backend->runs_here(); /* firmware may have no atomic operations */
#endif
}

kln_engine *kln_backend_at(size_t index) {
    size_t count = 0;
    while (kln_backends[count])
        count++;
    while (count--)
        if (is_present(kln_backends[count]) && index-- == 0)
            return &kln_backends[count]->engine;
    return NULL;
}

kln_engine *kln_backend_by_name(const char *name) {
    for (kln_backend *const *backend = kln_backends; name && *backend; backend++)
        if (is_present(*backend) && kln_same_name(name, (*backend)->engine.ops->name))
            return &(*backend)->engine;
    return NULL;
}

kln_engine *kln_software(void) {
#if KLN_FULL
    static kln_engine *chosen;
    kln_engine *engine = __atomic_load_n(&chosen, __ATOMIC_RELAXED);
    if (!engine) {
        const char *name = getenv("KLEINIAN_BACKEND");
        engine = name && *name ? kln_backend_by_name(name) : kln_backend_at(0);
        engine = engine ? engine : &refusing_engine;
        __atomic_store_n(&chosen, engine, __ATOMIC_RELAXED);
    }
    return engine;
#else
    return &kln_backends[0]->engine;
#endif
}
