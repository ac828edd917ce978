/* A back end is a way to multiply words without carries. Each is one file in backends/, which
 * kleinian_codegen/backends.py names. If the compiler's target can have it, the file defines:
 *
 *   BUILDS             1
 *   runs_here()        its probe of the processor
 *   TARGET             the instructions that the compiler is to enable, if there are any
 *   CARRYLESS          1 if one instruction multiplies two words
 *   LANES              the blocks of 128 bits in a vector, 1 or 2
 *   CLMUL(a, i, b, j)  in each lane, word i of a times word j of b
 *   CLSQUARE(a, i)     the same for a square
 *
 * With two lanes it also defines JOIN(low, high), LOW_LANE(a) and HIGH_LANE(a).
 */
#ifndef KLN_SOFTWARE_BACKEND_H
#define KLN_SOFTWARE_BACKEND_H

#include "core/engine.h"
#include "software/types.h"

typedef struct kln_backend {
    kln_engine engine;
    bool (*runs_here)(void); /* NULL if the library was compiled for another processor */
    uint8_t index;           /* in kln_backends, and among a field's kernels */
    uint8_t lanes;
    bool carryless;
    enum { KLN_UNPROBED, KLN_ABSENT, KLN_PRESENT } probed;
} kln_backend;

/* Slowest first, and ended by NULL. The first runs anywhere, and is all that firmware has. */
extern kln_backend *const kln_backends[];

/* The operations of every software engine. */
kln_status kln_software_accepts(kln_engine *engine, const kln_curve *curve);
const kln_method *kln_software_method_at(kln_engine *engine, const kln_curve *curve, size_t index);
kln_status kln_software_run(kln_engine *engine, const kln_job *job, kln_point *out);
void kln_software_run_batch(kln_engine *engine, kln_batch *batch);

#define KLN_SOFTWARE_OPS(name)                                                                     \
    {name, kln_software_accepts, kln_software_method_at, kln_software_run,                         \
     KLN_FULL ? kln_software_run_batch : NULL}

#endif
