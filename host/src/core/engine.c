/* The group operations of the API: argument checks and the choice of a method. */
#include "core/engine.h"

#include "core/bytes.h"
#include "core/curve.h"

const char *kln_engine_name(const kln_engine *engine) {
    return engine ? engine->ops->name : NULL;
}

const char *kln_method_at(kln_engine *engine, const kln_curve *curve, size_t index,
                          unsigned *flags) {
    if (!engine || !curve || engine->ops->accepts(engine, curve))
        return NULL;
    const kln_method *method = engine->ops->method(engine, curve, index);
    if (method && flags)
        *flags = method->flags;
    return method ? method->name : NULL;
}

static const kln_method *find_method(kln_engine *engine, const kln_curve *curve, const char *name,
                                     unsigned needs) {
    bool secret = kln_same_name(name, "secret"), any = secret || kln_same_name(name, "public");
    if (secret)
        needs |= KLN_METHOD_CONSTANT_TIME;
    const kln_method *method;
    for (size_t i = 0; (method = engine->ops->method(engine, curve, i)); i++)
        if ((method->flags & needs) == needs && (any || kln_same_name(name, method->name)))
            break;
    return method;
}

kln_status kln_job_prepare(kln_engine *engine, kln_job *job, const char *method) {
    const kln_curve *curve = job->curve;
    bool multiplies = job->operation <= KLN_OP_DOUBLE_MUL;
    bool two_points = job->operation == KLN_OP_DOUBLE_MUL || job->operation == KLN_OP_ADD;
    if (!engine || !curve || !job->p || (two_points && !job->q) || (multiplies && !method) ||
        (job->u_len && !job->u) || (job->v_len && !job->v))
        return KLN_ERR_ARGUMENT;
    kln_status status = engine->ops->accepts(engine, curve);
    if (status)
        return status;
    if (job->u_len > curve->field_bytes || job->v_len > curve->field_bytes)
        return KLN_ERR_SCALAR_LENGTH;
    if (job->p->infinity || (two_points && job->q->infinity))
        return KLN_ERR_INFINITY;
    if (!multiplies)
        return KLN_OK;
    job->method = find_method(engine, curve, method, KLN_METHOD_MUL << job->operation);
    if (!job->method && job->operation == KLN_OP_MUL && kln_is_generator(curve, job->p)) {
        job->operation = KLN_OP_MUL_BASE;
        job->method = find_method(engine, curve, method, KLN_METHOD_MUL_BASE);
    }
    return job->method ? KLN_OK : KLN_ERR_METHOD;
}

/* Every field is given, since a partial initialiser would call memset. */
static kln_status run(kln_engine *engine, const kln_curve *curve, kln_point *out, const uint8_t *u,
                      size_t u_len, const kln_point *p, const uint8_t *v, size_t v_len,
                      const kln_point *q, const char *method, kln_operation operation) {
    kln_job job = {operation, curve, NULL, u, v, u_len, v_len, p, q};
    kln_status status = out ? kln_job_prepare(engine, &job, method) : KLN_ERR_ARGUMENT;
    if (status)
        return status;
    kln_point result;
    kln_wipe(&result, sizeof result);
    status = engine->ops->run(engine, &job, &result);
    if (!status)
        kln_copy(out, &result, sizeof result);
    kln_wipe(&result, sizeof result);
    return status;
}

kln_status kln_mul_method(kln_engine *engine, const kln_curve *curve, kln_point *out,
                          const uint8_t *k, size_t k_len, const kln_point *p, const char *method) {
    return run(engine, curve, out, k, k_len, p, NULL, 0, NULL, method, KLN_OP_MUL);
}

kln_status kln_mul(kln_engine *engine, const kln_curve *curve, kln_point *out, const uint8_t *k,
                   size_t k_len, const kln_point *p) {
    return kln_mul_method(engine, curve, out, k, k_len, p, "secret");
}

kln_status kln_mul_vartime(kln_engine *engine, const kln_curve *curve, kln_point *out,
                           const uint8_t *k, size_t k_len, const kln_point *p) {
    return kln_mul_method(engine, curve, out, k, k_len, p, "public");
}

kln_status kln_mul_base_method(kln_engine *engine, const kln_curve *curve, kln_point *out,
                               const uint8_t *k, size_t k_len, const char *method) {
    return run(engine, curve, out, k, k_len, kln_curve_generator(curve), NULL, 0, NULL, method,
               KLN_OP_MUL_BASE);
}

kln_status kln_mul_base(kln_engine *engine, const kln_curve *curve, kln_point *out,
                        const uint8_t *k, size_t k_len) {
    return kln_mul_base_method(engine, curve, out, k, k_len, "secret");
}

kln_status kln_double_mul_method(kln_engine *engine, const kln_curve *curve, kln_point *out,
                                 const uint8_t *u, size_t u_len, const kln_point *p,
                                 const uint8_t *v, size_t v_len, const kln_point *q,
                                 const char *method) {
    return run(engine, curve, out, u, u_len, p, v, v_len, q, method, KLN_OP_DOUBLE_MUL);
}

kln_status kln_double_mul_vartime(kln_engine *engine, const kln_curve *curve, kln_point *out,
                                  const uint8_t *u, size_t u_len, const kln_point *p,
                                  const uint8_t *v, size_t v_len, const kln_point *q) {
    return kln_double_mul_method(engine, curve, out, u, u_len, p, v, v_len, q, "public");
}

kln_status kln_add(kln_engine *engine, const kln_curve *curve, kln_point *out, const kln_point *p,
                   const kln_point *q) {
    return run(engine, curve, out, NULL, 0, p, NULL, 0, q, NULL, KLN_OP_ADD);
}

kln_status kln_point_check(kln_engine *engine, const kln_curve *curve, const kln_point *p) {
    kln_point same;
    return run(engine, curve, &same, NULL, 0, p, NULL, 0, NULL, NULL, KLN_OP_CHECK);
}

kln_status kln_point_decompress(kln_engine *engine, const kln_curve *curve, kln_point *out,
                                const uint8_t *x, bool y_bit) {
    if (!curve || !x)
        return KLN_ERR_ARGUMENT;
    kln_point p;
    kln_wipe(&p, sizeof p);
    kln_words_from_bytes(p.x, KLN_POINT_WORDS, x, curve->field_bytes);
    p.y[0] = y_bit;
    return run(engine, curve, out, NULL, 0, &p, NULL, 0, NULL, NULL, KLN_OP_DECOMPRESS);
}
