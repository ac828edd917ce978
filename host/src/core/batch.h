/* Many multiplications in one call: what an engine's run_batch receives, and how it answers. */
#ifndef KLN_CORE_BATCH_H
#define KLN_CORE_BATCH_H

#include "core/engine.h"

/* Job i is like job 0, with the scalars at u + i * u_len and v + i * v_len:
 *
 *   KLN_OP_MUL         u[i] p[i]
 *   KLN_OP_MUL_BASE    u[i] G
 *   KLN_OP_DOUBLE_MUL  u[i] G + v[i] q[i]
 */
struct kln_batch {
    kln_job first;
    size_t count;
    bool any_method; /* the caller asked for "secret" or "public", and named no method */

    /* For kln_batch_report alone. */
    kln_point *out;
    kln_status *each, failure;
    size_t failed_at;

    const struct kln_batch_part *part; /* for a device; null for the whole batch */
};

/* Job `index`; KLN_ERR_INFINITY if its point is not finite. */
kln_status kln_batch_job(const kln_batch *batch, size_t index, kln_job *job);

/* Ends job `index`. `result` is read only with KLN_OK, and may overwrite that job's point. */
void kln_batch_report(kln_batch *batch, size_t index, kln_status status, const kln_point *result);

/* Runs job `index` as a single call, and reports it. */
void kln_batch_run_one(kln_engine *engine, kln_batch *batch, size_t index);

/* An argument of a batch call. A null one takes no room. */
typedef struct kln_array {
    const void *start;
    size_t count, size;
} kln_array;

/* Whether none of the first `outputs` arrays overlaps another array. A batch writes its first
 * results before it has read its last inputs. */
bool kln_outputs_are_apart(const kln_array *arrays, size_t outputs, size_t count);

/* For a fault of the whole call: gives every job this status, and returns it. */
kln_status kln_batch_refuse(kln_status *each, size_t count, kln_status status);

/* Checks a batch of any of the three kinds of product, and has the engine run it. */
kln_status kln_batch_run(kln_engine *engine, const kln_curve *curve, kln_point *out,
                         kln_status *each, const uint8_t *u, size_t u_len, const uint8_t *v,
                         size_t v_len, const kln_point *points, size_t count, const char *method,
                         kln_operation operation, const struct kln_batch_part *part);

/* u[i] G + v[i] q[i] for public scalars of `len` bytes; otherwise like kln_mul_batch. */
kln_status kln_double_mul_batch(kln_engine *engine, const kln_curve *curve, kln_point *out,
                                kln_status *each, const uint8_t *u, const uint8_t *v, size_t len,
                                const kln_point *q, size_t count);

#endif
