/* The software engines: one for each back end, and the choice among them. */
#include "core/bytes.h"
#include "software/methods.h"

#if KLN_X86
#include <cpuid.h>
#endif
#if KLN_FULL
#include <stdlib.h>
#endif

/* Deeper than any frame that holds a secret. test_stack_keeps_no_secret checks that. */
#define STACK_TO_WIPE (KLN_FULL ? 20480 : 3072)

static kln_engine engines[KLN_BACKENDS + 1];
static kln_engine *const refusing_engine = &engines[KLN_BACKENDS];

static kln_status accepts(kln_engine *engine, const kln_curve *curve) {
    (void)curve;
    return engine == refusing_engine ? KLN_ERR_BACKEND : KLN_OK;
}

static void set_context(kln_context *c, kln_backend backend, const kln_curve *curve) {
    c->curve = curve;
    c->group = kln_groups[curve->index];
    c->field = c->group->field;
    c->kernel = c->field->kernels[backend];
}

kln_status kln_context_init(kln_context *c, kln_engine *engine, const kln_curve *curve) {
    if (!engine || !curve)
        return KLN_ERR_ARGUMENT;
    if (engine->ops->accepts != accepts)
        return KLN_ERR_UNSUPPORTED;
    if (engine == refusing_engine)
        return KLN_ERR_BACKEND;
    set_context(c, (kln_backend)(engine - engines), curve);
    return KLN_OK;
}

static const kln_method *method_at(kln_engine *engine, const kln_curve *curve, size_t index) {
    return (const kln_method *)kln_software_method_at(engine - engines, curve, index);
}

static kln_status load_product(const kln_context *c, kln_product *product, const kln_job *job,
                               const uint8_t *k, size_t k_len, const kln_point *p) {
    size_t padding = c->curve->field_bytes - k_len;
    kln_wipe(product->k, padding);
    if (k_len)
        kln_copy(product->k + padding, k, k_len);
    product->fixed = job->operation != KLN_OP_MUL && kln_is_generator(c->curve, p);
    return kln_affine_load(c, &product->p, product->fixed ? &c->curve->generator : p);
}

static __attribute__((noinline)) kln_status multiply(const kln_context *c, const kln_job *job,
                                                     kln_point *out) {
    const kln_software_method *method = (const kln_software_method *)job->method;
    size_t count = job->operation == KLN_OP_DOUBLE_MUL ? 2 : 1;
    kln_product products[2];
    kln_status status = load_product(c, &products[0], job, job->u, job->u_len, job->p);
    if (!status && count == 2)
        status = load_product(c, &products[1], job, job->v, job->v_len, job->q);
    if (status)
        return status;

    kln_projective sum, second;
    if (method->jointly) {
        method->jointly(c, &sum, products, count, method->options);
    } else {
        method->multiply(c, &sum, &products[0], method->options);
        if (count == 2) {
            method->multiply(c, &second, &products[1], method->options);
            kln_projective_add(c, &sum, &sum, &second);
        }
    }
    bool secret = method->method.flags & KLN_METHOD_CONSTANT_TIME;
    kln_projective_store(c, out, &sum, secret ? KLN_SECRET : KLN_PUBLIC);
    return KLN_OK;
}

/* Called from the same frame as multiply, this covers its locals and the compiler's spills. */
static __attribute__((noinline)) void wipe_stack(void) {
    uint8_t stack[STACK_TO_WIPE];
    kln_wipe(stack, sizeof stack);
}

static __attribute__((noinline)) kln_status operate(const kln_context *c, const kln_job *job,
                                                    kln_point *out) {
    kln_affine p, q;
    kln_status status = job->operation == KLN_OP_DECOMPRESS ? kln_affine_decompress(c, &p, job->p)
                                                            : kln_affine_load(c, &p, job->p);
    if (!status && job->operation == KLN_OP_ADD)
        status = kln_affine_load(c, &q, job->q);
    if (status)
        return status;
    if (job->operation == KLN_OP_ADD) {
        kln_projective sum;
        kln_projective_set(&sum, &p);
        kln_projective_add_affine(c, &sum, &sum, &q);
        kln_projective_store(c, out, &sum, KLN_PUBLIC);
    } else {
        kln_affine_store(c, out, &p);
    }
    return KLN_OK;
}

static kln_status run(kln_engine *engine, const kln_job *job, kln_point *out) {
    kln_context context;
    kln_status status = kln_context_init(&context, engine, job->curve);
    if (status)
        return status;
    if (!job->method)
        return operate(&context, job, out);
    status = multiply(&context, job, out);
    if (job->method->flags & KLN_METHOD_CONSTANT_TIME)
        wipe_stack();
    return status;
}

static const kln_engine_ops ops[] = {
    [KLN_PORTABLE] = {"portable", accepts, method_at, run, NULL},
    [KLN_AVX] = {"avx", accepts, method_at, run, NULL},
    [KLN_AVX2] = {"avx2", accepts, method_at, run, NULL},
    [KLN_BACKENDS] = {"none", accepts, method_at, run, NULL},
};

static kln_engine engines[] = {{&ops[0]}, {&ops[1]}, {&ops[2]}, {&ops[3]}};

#if KLN_X86

static kln_backend ask_processor(void) {
    const unsigned needed = bit_PCLMUL | bit_OSXSAVE | bit_AVX, sse_and_avx_state = 6;
    unsigned eax, ebx, ecx, edx;
    if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || (ecx & needed) != needed)
        return KLN_PORTABLE;
    __asm__("xgetbv" : "=a"(eax), "=d"(edx) : "c"(0));
    if ((eax & sse_and_avx_state) != sse_and_avx_state)
        return KLN_PORTABLE;
    bool wide = __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && (ebx & bit_AVX2) &&
                (ecx & bit_VPCLMULQDQ);
    return wide ? KLN_AVX2 : KLN_AVX;
}

/* CPUID traps under a hypervisor, so it is asked once. Threads that race store the same answer. */
static size_t backend_count(void) {
    static size_t known;
    size_t count = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (!count)
        __atomic_store_n(&known, count = ask_processor() + 1, __ATOMIC_RELAXED);
    return count;
}

#else

static size_t backend_count(void) {
    return 1;
}

#endif

kln_engine *kln_backend_at(size_t index) {
    return index < backend_count() ? &engines[backend_count() - 1 - index] : NULL;
}

kln_engine *kln_backend_by_name(const char *name) {
    for (size_t i = 0; name && i < backend_count(); i++)
        if (kln_same_name(name, ops[i].name))
            return &engines[i];
    return NULL;
}

kln_engine *kln_software(void) {
#if KLN_FULL
    static kln_engine *chosen;
    kln_engine *engine = __atomic_load_n(&chosen, __ATOMIC_RELAXED);
    if (!engine) {
        const char *name = getenv("KLEINIAN_BACKEND");
        engine = name && *name ? kln_backend_by_name(name) : kln_backend_at(0);
        engine = engine ? engine : refusing_engine;
        __atomic_store_n(&chosen, engine, __ATOMIC_RELAXED);
    }
    return engine;
#else
    return &engines[KLN_PORTABLE];
#endif
}

void kln_context_default(kln_context *c, const kln_curve *curve) {
    if (!KLN_FULL || kln_context_init(c, kln_software(), curve))
        set_context(c, KLN_PORTABLE, curve);
}
