#include "timer.h"

#include <assert.h>
#include <stdlib.h>
#include <time.h>

/* Long enough to hide the cost of reading the clock, and that of the first cache misses. */
#define BATCH_NANOSECONDS 1e6

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * 1e9 + time.tv_nsec;
}

static double time_batch(const timed *one, size_t first, size_t count) {
    double start = now();
    one->run(one->argument, first, count);
    return (now() - start) / count;
}

/* The time-stamp counter does not follow the core's clock. A chain of multiplications does: each
 * takes three cycles on the x86-64 cores that have AVX. */
static double cycles_per_nanosecond(void) {
#ifdef __x86_64__
    enum { LOOPS = 2000, CHAIN = 32 };
    unsigned long value = 3;
    double start = now();
    for (int i = 0; i < LOOPS; i++)
        __asm__ volatile(".rept %c1\nimul %0, %0\n.endr" : "+r"(value) : "i"(CHAIN));
    return 3.0 * LOOPS * CHAIN / (now() - start);
#else
    return 0;
#endif
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare);
    return values[count / 2];
}

void time_interleaved(timed *cases, size_t count, unsigned rounds) {
    assert(count <= MAX_TIMED && rounds <= MAX_ROUNDS);
    size_t batch[MAX_TIMED];
    double times[MAX_TIMED][MAX_ROUNDS], rates[MAX_ROUNDS];
    for (size_t i = 0; i < count; i++) {
        time_batch(&cases[i], 0, 1); /* builds the tables */
        size_t trial = time_batch(&cases[i], 0, 1) < BATCH_NANOSECONDS / 100 ? 200 : 1;
        batch[i] = 1 + (size_t)(BATCH_NANOSECONDS / time_batch(&cases[i], 0, trial));
    }
    for (unsigned round = 0; round < rounds; round++) {
        rates[round] = cycles_per_nanosecond();
        for (size_t i = 0; i < count; i++)
            times[i][round] = time_batch(&cases[i], round * batch[i], batch[i]);
    }
    double rate = median(rates, rounds);
    for (size_t i = 0; i < count; i++) {
        cases[i].nanoseconds = median(times[i], rounds);
        cases[i].cycles = cases[i].nanoseconds * rate;
    }
}
