/* One job on a software engine. */
#include "software/jobs.h"

#include "core/bytes.h"

static kln_status load_product(const kln_context *c, kln_product *product, const kln_job *job,
                               const uint8_t *k, size_t k_len, const kln_point *p) {
    size_t padding = c->curve->field_bytes - k_len;
    kln_wipe(product->k, padding);
    if (k_len)
        kln_copy(product->k + padding, k, k_len);
    product->fixed = job->operation != KLN_OP_MUL && kln_is_generator(c->curve, p);
    return kln_affine_load(c, &product->p, product->fixed ? &c->curve->generator : p);
}

kln_status kln_load_products(const kln_context *c, kln_product products[2], const kln_job *job) {
    kln_status status = load_product(c, &products[0], job, job->u, job->u_len, job->p);
    if (!status && kln_product_count(job) == 2)
        status = load_product(c, &products[1], job, job->v, job->v_len, job->q);
    return status;
}

void kln_add_up(const kln_context *c, kln_projective *sum, const kln_method *method,
                const kln_product *products, size_t count) {
    const kln_software_method *own = (const kln_software_method *)method;
    if (own->jointly) {
        own->jointly(c, sum, products, count, own->options);
        return;
    }
    own->multiply(c, sum, &products[0], own->options);
    if (count == 2) {
        kln_projective second;
        own->multiply(c, &second, &products[1], own->options);
        kln_projective_add(c, sum, sum, &second);
    }
}

static __attribute__((noinline)) kln_status multiply(const kln_context *c, const kln_job *job,
                                                     kln_point *out) {
    kln_product products[2];
    kln_status status = kln_load_products(c, products, job);
    if (status)
        return status;
    kln_projective sum;
    kln_add_up(c, &sum, job->method, products, kln_product_count(job));
    kln_projective_store(c, out, &sum, kln_secrecy_of(job));
    return KLN_OK;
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

kln_status kln_software_run(kln_engine *engine, const kln_job *job, kln_point *out) {
    kln_context context;
    kln_status status = kln_context_init(&context, engine, job->curve);
    if (status)
        return status;
    if (!job->method)
        return operate(&context, job, out);
    status = multiply(&context, job, out);
    if (kln_secrecy_of(job) == KLN_SECRET)
        kln_wipe_stack(KLN_JOB_STACK);
    return status;
}
