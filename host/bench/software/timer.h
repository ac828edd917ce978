/* Interleaved timing. Each round runs every case once, so that load and clock changes fall on all
 * alike; a case's time is its median over the rounds, in CPU time of this thread. */
#ifndef KLN_BENCH_TIMER_H
#define KLN_BENCH_TIMER_H

#include <stddef.h>

/* Does the work `count` times; `first` counts the repetitions before these. */
typedef void timed_work(const void *argument, size_t first, size_t count);

typedef struct timed {
    timed_work *run;
    const void *argument;
    double nanoseconds, cycles; /* of one repetition; cycles are 0 off x86 */
} timed;

#define MAX_TIMED 192
#define MAX_ROUNDS 31

void time_interleaved(timed *cases, size_t count, unsigned rounds);

#endif
