/* The parts of the benchmark, and what they share. */
#ifndef KLN_BENCH_BENCH_H
#define KLN_BENCH_BENCH_H

#include <kleinian.h>

#include "timer.h"

#define MAX_ENGINES 3

typedef struct settings {
    kln_engine *engines[MAX_ENGINES];
    size_t engine_count;
    unsigned rounds;
    bool json;
    bool every_method;
} settings;

/* One line of the report. A ratio or a paper's figure of 0 is left out. */
typedef struct figure {
    const char *section, *subject, *operation, *method, *backend;
    const timed *time;
    double ratio;
    const char *ratio_to;
    unsigned paper_cycles;
    bool constant_time;
} figure;

void report_heading(const settings *options, const char *heading);
void report(const settings *options, const figure *line);
_Noreturn void fail(const char *subject, const char *problem);

/* Seeded, so that every run does the same work. */
void fill_randomly(void *memory, size_t len);

void bench_field(const settings *options, const kln_curve *curve);
void bench_studies(const settings *options);

/* Sets each engine's ratio of kln_mul to OpenSSL, or 0 if there is nothing to compare with. */
void bench_products(const settings *options, const kln_curve *curve, double ratios[MAX_ENGINES]);

/* What the papers measured, or 0. */
unsigned paper_field_cycles(unsigned degree, const char *operation);
unsigned paper_product_cycles(const char *curve, const char *method);

#endif
