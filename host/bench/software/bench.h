/* The parts of the benchmark, and what they share. */
#ifndef KLN_BENCH_BENCH_H
#define KLN_BENCH_BENCH_H

#include <kleinian.h>

#include "openssl.h"
#include "timer.h"

#define MAX_ENGINES 3
#define BATCH 64

/* The calls that are timed, of this build or of another one. */
typedef struct library {
    __typeof__(kln_backend_by_name) *backend_by_name;
    __typeof__(kln_curve_by_name) *curve_by_name;
    __typeof__(kln_mul_method) *mul_method;
    __typeof__(kln_mul_base_method) *mul_base_method;
    __typeof__(kln_double_mul_method) *double_mul_method;
} library;

typedef struct settings {
    kln_engine *engines[MAX_ENGINES];
    size_t engine_count;
    unsigned rounds;
    bool json;
    bool every_method;
    const library *other_build; /* or NULL */
    void *provider;             /* an OSSL_LIB_CTX that prefers it, or NULL */
} settings;

/* One line of the report. Without `against` it has no ratio, and a paper's 0 is left out. */
typedef struct figure {
    const char *section, *subject, *operation, *method, *backend;
    const timed *time, *against;
    const char *ratio_to;
    unsigned paper_cycles;
    bool constant_time;
} figure;

/* All that is measured on one curve, so that every ratio comes from the same rounds. */
typedef struct plan {
    timed cases[MAX_TIMED];
    unsigned requests[MAX_TIMED]; /* in one repetition; a line gives the time for each */
    figure lines[2 * MAX_TIMED];
    size_t case_count, line_count;
} plan;

const timed *plan_case(plan *all, timed_work *run, const void *argument, unsigned requests);
void plan_line(plan *all, figure line);
void plan_run(plan *all, const settings *options);

static inline double ratio_of(const figure *line) {
    return line->against->nanoseconds / line->time->nanoseconds;
}

void report_heading(const settings *options, const char *heading);
void report(const settings *options, const figure *line);
_Noreturn void fail(const char *subject, const char *problem);

/* Seeded, so that every run does the same work. */
void fill_randomly(void *memory, size_t len);

void bench_field(const settings *options, const kln_curve *curve);
void bench_studies(const settings *options);

/* The inputs on one curve. Scalars stay below n, so that OpenSSL has none to reduce. */
typedef struct workload {
    const kln_curve *curve;
    uint8_t scalars[SCALARS][KLN_MAX_FIELD_BYTES];
    uint8_t batch_scalars[BATCH * KLN_MAX_FIELD_BYTES]; /* the first ones, of field_bytes bytes */
    kln_point points[BATCH];                            /* their multiples of G */
    kln_point p;
} workload;

void prepare_workload(workload *work, const kln_curve *curve);

/* Each compares its results with OpenSSL's, and adds to the plan. What it sets up lasts until its
 * next call. plan_products returns the case of kG in constant time on the first engine. */
const timed *plan_products(plan *all, const settings *options, const workload *work);
void plan_protocols(plan *all, const settings *options, const workload *work, const timed *kg);

/* What the papers measured, or 0. */
unsigned paper_field_cycles(unsigned degree, const char *operation);
unsigned paper_product_cycles(const char *curve, const char *method);

#endif
