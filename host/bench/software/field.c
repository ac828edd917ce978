/* Field operations. Each repetition waits for the one before, so these are latencies. */
#include "software/field.h"

#include <stdio.h>

#include "bench.h"

static kln_fe values[4];

#define OPERATION(name, statement)                                                                 \
    static void name(const void *argument, size_t first, size_t count) {                           \
        const kln_context *c = argument;                                                           \
        kln_fe *a = &values[0];                                                                    \
        for ((void)first; count--;)                                                                \
            statement;                                                                             \
    }

OPERATION(mul, kln_fe_mul(c, a, a, a + 1))
OPERATION(mul_two, c->kernel->mul2(a, a, a + 1, a + 2, a + 2, a + 3))
OPERATION(square, kln_fe_square(c, a, a))
OPERATION(canonical, c->kernel->canonical(a, a))
OPERATION(invert, kln_fe_invert(c, a, a, KLN_SECRET))
OPERATION(invert_public, kln_fe_invert(c, a, a, KLN_PUBLIC))
OPERATION(solve, (kln_fe_solve(c, a, a, KLN_PUBLIC), kln_fe_add(c, a, a, a + 1)))

static const struct {
    const char *name;
    void (*run)(const void *, size_t, size_t);
    bool constant_time;
} operations[] = {
    {"mul", mul, true},
    {"two-muls", mul_two, true},
    {"square", square, true},
    {"canonical", canonical, true},
    {"invert", invert, true},
    {"invert-public", invert_public, false},
    {"solve-public", solve, false},
};

enum { OPERATIONS = sizeof operations / sizeof *operations };

void bench_field(const settings *options, const kln_curve *curve) {
    size_t engines = options->engine_count;
    kln_context contexts[MAX_ENGINES];
    timed cases[OPERATIONS * MAX_ENGINES];
    fill_randomly(values, sizeof values);
    for (size_t i = 0; i < OPERATIONS * engines; i++) {
        kln_context_init(&contexts[i % engines], options->engines[i % engines], curve);
        cases[i] = (timed){operations[i / engines].run, &contexts[i % engines], 0, 0};
    }
    time_interleaved(cases, OPERATIONS * engines, options->rounds);

    char subject[16];
    snprintf(subject, sizeof subject, "GF(2^%u)", kln_curve_degree(curve));
    for (size_t i = 0; i < OPERATIONS * engines; i++) {
        const char *name = operations[i / engines].name;
        report(options, &(figure){"field", subject, name, "",
                                  kln_engine_name(options->engines[i % engines]), &cases[i],
                                  .paper_cycles = paper_field_cycles(kln_curve_degree(curve), name),
                                  .constant_time = operations[i / engines].constant_time});
    }
}
