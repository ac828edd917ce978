/* A batch on a software engine, in chunks. The results of a chunk share one inversion. Where it
 * pays, each request also gets a lane: of kernel/affine.h on a Koblitz curve, and of
 * kernel/ladder_pair.h on a random one. */
#include "software/jobs.h"

#if KLN_FULL

#include "core/batch.h"
#include "core/bytes.h"
#include "core/secret.h"

/* As KLN_JOB_STACK, for any chunk, and for one in the lanes of a Koblitz curve. */
#define CHUNK_STACK (KLN_JOB_STACK + sizeof(chunk))
#define LANES_STACK (KLN_LANES_BYTES + sizeof(chunk) + 8192)

/* The jobs whose points have passed the checks. The others have been reported. */
typedef struct {
    size_t count, job[KLN_MAX_LANES];
    kln_projective sum[KLN_MAX_LANES];
    union {
        uint8_t k[KLN_MAX_LANES][KLN_MAX_FIELD_BYTES]; /* for the lanes */
        kln_fe divisors[KLN_MAX_LANES];                /* afterwards: Z[0] Z[1] ... Z[i] */
    };
} chunk;

/* On a Koblitz curve each step in the lanes has one inversion, which takes many requests to pay
 * for. The methods for public scalars and for G have fewer additions, and are harder to beat. The
 * limits are measured. */
static bool lanes_pay(const kln_context *c, const kln_backend *backend, const kln_batch *batch,
                      size_t count) {
    bool secret = kln_secrecy_of(&batch->first) == KLN_SECRET;
    bool fixed = batch->first.operation == KLN_OP_MUL_BASE;
    if (!batch->any_method)
        return false;
    if (!c->group->tau)
        return !fixed && backend->lanes == 2;
    if (secret && !fixed)
        return count >= (backend->carryless ? 32 : 16);
    return (secret || !fixed) && backend->lanes == 2 && count >= 48;
}

/* Without lanes, computes each sum. With them, leaves the point and scalar of the last product. */
static void load(const kln_context *c, chunk *work, kln_batch *batch, size_t first, size_t count,
                 bool lanes) {
    size_t terms = kln_product_count(&batch->first);
    work->count = 0;
    for (size_t index = first; index < first + count; index++) {
        kln_job job;
        kln_product products[2];
        kln_status status = kln_batch_job(batch, index, &job);
        if (status || (status = kln_load_products(c, products, &job))) {
            kln_batch_report(batch, index, status, NULL);
            continue;
        }
        size_t i = work->count++;
        work->job[i] = index;
        if (lanes) {
            kln_copy(work->k[i], products[terms - 1].k, c->curve->field_bytes);
            kln_projective_set(&work->sum[i], &products[terms - 1].p);
        } else {
            kln_add_up(c, &work->sum[i], job.method, products, terms);
        }
    }
}

/* The uG of uG + vQ, from the generator's stored rows. */
static void add_multiples_of_g(const kln_context *c, kln_engine *engine, chunk *work,
                               const kln_batch *batch) {
    for (size_t i = 0; i < work->count; i++) {
        kln_job job;
        kln_product products[2];
        kln_projective multiple;
        kln_batch_job(batch, work->job[i], &job);
        job.operation = KLN_OP_MUL_BASE;
        kln_job_prepare(engine, &job, "public");
        kln_load_products(c, products, &job);
        kln_add_up(c, &multiple, job.method, products, 1);
        kln_projective_add(c, &work->sum[i], &work->sum[i], &multiple);
    }
}

/* A neutral sum has Z = 0, which would zero every other inverse. It counts as 1. */
static uint64_t divisor_of(const kln_context *c, kln_fe *divisor, const kln_projective *p) {
    uint64_t neutral = kln_fe_zero_mask(c, &p->z);
    kln_fe_copy(divisor, &p->z);
    kln_fe_add_if(c, neutral, divisor, &kln_fe_one);
    return neutral;
}

/* Montgomery's trick: the inverse of the product of all gives the inverse of each. */
static void store(const kln_context *c, chunk *work, kln_batch *batch) {
    kln_fe divisor, rest, inverse;
    for (size_t i = 0; i < work->count; i++) {
        divisor_of(c, &divisor, &work->sum[i]);
        kln_fe_mul(c, &work->divisors[i], &divisor, i ? &work->divisors[i - 1] : &kln_fe_one);
    }
    kln_fe_invert(c, &rest, &work->divisors[work->count - 1], kln_secrecy_of(&batch->first));
    for (size_t i = work->count; i--;) {
        uint64_t neutral = divisor_of(c, &divisor, &work->sum[i]);
        c->kernel->mul2(&inverse, &rest, i ? &work->divisors[i - 1] : &kln_fe_one, &rest, &rest,
                        &divisor);
        kln_fe_copy_if(c, neutral, &inverse, &kln_fe_zero);
        kln_point result = {.checked = 0};
        kln_projective_store_with(c, &result, &work->sum[i], &inverse);
        kln_batch_report(batch, work->job[i], KLN_OK, &result);
    }
}

static __attribute__((noinline)) void run_chunk(const kln_context *c, kln_engine *engine,
                                                kln_batch *batch, size_t first, size_t count,
                                                bool lanes) {
    chunk work;
    load(c, &work, batch, first, count, lanes);
    if (!work.count)
        return;
    if (lanes)
        (c->group->tau ? c->kernel->multiply_in_lanes : kln_ladders_in_lanes)(c, work.sum, work.k,
                                                                              work.count);
    if (lanes && batch->first.operation == KLN_OP_DOUBLE_MUL)
        add_multiples_of_g(c, engine, &work, batch);
    store(c, &work, batch);
}

void kln_software_run_batch(kln_engine *engine, kln_batch *batch) {
    if (batch->count == 1) {
        kln_batch_run_one(engine, batch, 0);
        return;
    }
    kln_context context, *c = &context;
    kln_context_init(c, engine, batch->first.curve);
    size_t room = c->group->tau ? c->kernel->most_lanes : KLN_MAX_LANES, depth = CHUNK_STACK;
    for (size_t first = 0; first < batch->count; first += room) {
        size_t count = batch->count - first < room ? batch->count - first : room;
        bool lanes = lanes_pay(c, (const kln_backend *)engine, batch, count);
        run_chunk(c, engine, batch, first, count, lanes);
        depth = lanes && c->group->tau ? LANES_STACK : depth;
    }
    if (kln_secrecy_of(&batch->first) == KLN_SECRET)
        kln_wipe_stack(depth);
}

#endif
