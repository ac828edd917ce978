/* What an engine implements. An engine's own struct begins with a kln_engine. */
#ifndef KLN_CORE_ENGINE_H
#define KLN_CORE_ENGINE_H

#include <kleinian/engine.h>

typedef struct kln_method {
    const char *name;
    uint8_t flags; /* KLN_METHOD_* */
    uint32_t code; /* for the engine's own use */
} kln_method;

typedef enum kln_operation {
    KLN_OP_MUL,        /* uP */
    KLN_OP_MUL_BASE,   /* uP, where P is the generator */
    KLN_OP_DOUBLE_MUL, /* uP + vQ */
    KLN_OP_ADD,        /* P + Q */
    KLN_OP_CHECK,      /* P itself */
    KLN_OP_DECOMPRESS, /* the point with x = P.x; P.y is the compression bit */
    KLN_OP_COMMAND,    /* for a core alone: its method's code, with the operands as they stand */
} kln_operation;

/* What the operation does not use is null. The scalars have at most field_bytes bytes and the
 * points are finite; nothing else about them has been checked, their range included. */
typedef struct kln_job {
    kln_operation operation;
    const kln_curve *curve;
    const kln_method *method; /* for the three multiplications */
    const uint8_t *u, *v;
    size_t u_len, v_len;
    const kln_point *p, *q;
} kln_job;

typedef struct kln_batch kln_batch; /* core/batch.h */

typedef struct kln_engine_ops {
    const char *name;

    /* KLN_OK if the engine serves this curve. It is asked before the others. */
    kln_status (*accepts)(kln_engine *engine, const kln_curve *curve);

    /* The methods from index 0, then NULL. "secret" and "public" take the first that fits, so the
     * fastest come first. */
    const kln_method *(*method)(kln_engine *engine, const kln_curve *curve, size_t index);

    /* `out` is zeroed scratch space, which reaches the caller only with KLN_OK. */
    kln_status (*run)(kln_engine *engine, const kln_job *job, kln_point *out);

    /* Optional: without it, a batch is a loop over `run`. It calls kln_batch_report once for each
     * job, in any order. */
    void (*run_batch)(kln_engine *engine, kln_batch *batch);
} kln_engine_ops;

/* Checks the arguments of a job, and for a multiplication sets job->method from its name. */
kln_status kln_job_prepare(kln_engine *engine, kln_job *job, const char *method);

#endif
