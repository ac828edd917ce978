#include "core/batch.h"

#include "core/bytes.h"
#include "core/curve.h"

kln_status kln_batch_job(const kln_batch *batch, size_t index, kln_job *job) {
    kln_copy(job, &batch->first, sizeof *job);
    if (job->u_len)
        job->u += index * job->u_len;
    if (job->v_len)
        job->v += index * job->v_len;
    if (job->operation == KLN_OP_MUL_BASE)
        return KLN_OK;
    const kln_point **point = job->operation == KLN_OP_MUL ? &job->p : &job->q;
    *point += index;
    return (*point)->infinity ? KLN_ERR_INFINITY : KLN_OK;
}

void kln_batch_report(kln_batch *batch, size_t index, kln_status status, const kln_point *result) {
    if (batch->each)
        batch->each[index] = status;
    if (!status) {
        kln_copy(&batch->out[index], result, sizeof *result);
    } else if (index < batch->failed_at) {
        batch->failed_at = index;
        batch->failure = status;
    }
}

void kln_batch_run_one(kln_engine *engine, kln_batch *batch, size_t index) {
    kln_job job;
    kln_point result;
    kln_wipe(&result, sizeof result);
    kln_status status = kln_batch_job(batch, index, &job);
    if (!status)
        status = engine->ops->run(engine, &job, &result);
    kln_batch_report(batch, index, status, &result);
    kln_wipe(&result, sizeof result);
}

static bool starts_within(const kln_array *a, const kln_array *b) {
    return a->start && b->start && a->count && a->size &&
           (uintptr_t)a->start - (uintptr_t)b->start < b->count * b->size;
}

bool kln_outputs_are_apart(const kln_array *arrays, size_t outputs, size_t count) {
    for (size_t i = 0; i < outputs; i++)
        for (size_t j = i + 1; j < count; j++)
            if (starts_within(&arrays[i], &arrays[j]) || starts_within(&arrays[j], &arrays[i]))
                return false;
    return true;
}

kln_status kln_batch_refuse(kln_status *each, size_t count, kln_status status) {
    for (size_t i = 0; each && i < count; i++)
        each[i] = status;
    return status;
}

/* The checks that hold for every job are made once, with the generator in place of the points. */
kln_status kln_batch_run(kln_engine *engine, const kln_curve *curve, kln_point *out,
                         kln_status *each, const uint8_t *u, size_t u_len, const uint8_t *v,
                         size_t v_len, const kln_point *points, size_t count, const char *method,
                         kln_operation operation, const struct kln_batch_part *part) {
    if (!count)
        return engine && curve && method ? KLN_OK : KLN_ERR_ARGUMENT;
    const kln_point *generator = kln_curve_generator(curve);
    kln_batch batch = {{operation, curve, NULL, u, v, u_len, v_len, generator, generator},
                       count,
                       false,
                       out,
                       each,
                       KLN_OK,
                       count,
                       part};
    kln_status status = out ? kln_job_prepare(engine, &batch.first, method) : KLN_ERR_ARGUMENT;
    if (!status && batch.first.operation != operation)
        status = KLN_ERR_METHOD; /* it offers only kG */
    if (status)
        return kln_batch_refuse(each, count, status);

    if (operation == KLN_OP_MUL)
        batch.first.p = points;
    batch.first.q = operation == KLN_OP_DOUBLE_MUL ? points : NULL;
    batch.any_method = !kln_same_name(method, batch.first.method->name);
    if (engine->ops->run_batch)
        engine->ops->run_batch(engine, &batch);
    else
        for (size_t i = 0; i < count; i++)
            kln_batch_run_one(engine, &batch, i);
    return batch.failure;
}

kln_status kln_mul_batch(kln_engine *engine, const kln_curve *curve, kln_point *out,
                         kln_status *each, const uint8_t *k, size_t k_len, const kln_point *points,
                         size_t count, const char *method) {
    const kln_array arrays[] = {{out, count, sizeof *out},
                                {each, count, sizeof *each},
                                {k, count, k_len},
                                {points == out ? NULL : points, count, sizeof *points}};
    if (!kln_outputs_are_apart(arrays, 2, 4))
        return KLN_ERR_ARGUMENT;
    return kln_batch_run(engine, curve, out, each, k, k_len, NULL, 0, points, count, method,
                         points ? KLN_OP_MUL : KLN_OP_MUL_BASE, NULL);
}

kln_status kln_double_mul_batch(kln_engine *engine, const kln_curve *curve, kln_point *out,
                                kln_status *each, const uint8_t *u, const uint8_t *v, size_t len,
                                const kln_point *q, size_t count) {
    return kln_batch_run(engine, curve, out, each, u, len, v, len, q, count, "public",
                         KLN_OP_DOUBLE_MUL, NULL);
}
