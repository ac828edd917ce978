/* Measuring a `stream` core behind a link that is too slow to keep it busy, such as a UART.
 *
 * A top level without stream ports has a bench on them. It sends constant-time requests for kP with
 * scalars from a seed, and keeps a checksum of the results. These calls need an operating system.
 */
#ifndef KLEINIAN_BENCH_H
#define KLEINIAN_BENCH_H

#include "device.h"

#define KLN_MAX_BENCH_COUNT 16777215

typedef struct kln_bench_run {
    uint32_t seed; /* not zero */
    uint32_t count;
    const kln_point *points; /* taken in turn; the core holds 512 words of coordinates */
    size_t point_count;
} kln_bench_run;

typedef struct kln_bench_state {
    uint32_t results;
    uint32_t checksum;
    uint32_t cycles;    /* on a core, modulo 2^32 */
    uint32_t generator; /* private */
} kln_bench_state;

/* Aborts the core and starts a run, which kln_device_abort would end. KLN_ERR_UNSUPPORTED if the
 * core has no bench. On kln_stream_top that shows only as an access that the bus refuses. */
KLN_API kln_status kln_bench_start(kln_device *device, const kln_bench_run *run);

/* How far the run has come. The checksum and the cycles are final once it has all its results. */
KLN_API kln_status kln_bench_look(kln_device *device, kln_bench_state *state);

/* Computes up to `steps` further results of a run on an engine. `state` begins as zeros. */
KLN_API kln_status kln_bench_replay(kln_engine *engine, const kln_curve *curve,
                                    kln_bench_state *state, const kln_bench_run *run,
                                    uint32_t steps);

#endif
