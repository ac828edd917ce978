/* The steps of a multiplication, which single jobs and batches share. */
#ifndef KLN_SOFTWARE_JOBS_H
#define KLN_SOFTWARE_JOBS_H

#include "software/methods.h"

/* Deeper than any frame of one job that holds a secret. test_stack_keeps_no_secret checks that. */
#define KLN_JOB_STACK (KLN_FULL ? 20480 : 3072)

/* Checks the points of a multiplication, and loads its one or two products. */
kln_status kln_load_products(const kln_context *c, kln_product products[2], const kln_job *job);

void kln_add_up(const kln_context *c, kln_projective *sum, const kln_method *method,
                const kln_product *products, size_t count);

static inline kln_secrecy kln_secrecy_of(const kln_job *job) {
    return job->method->flags & KLN_METHOD_CONSTANT_TIME ? KLN_SECRET : KLN_PUBLIC;
}

static inline size_t kln_product_count(const kln_job *job) {
    return job->operation == KLN_OP_DOUBLE_MUL ? 2 : 1;
}

#endif
