/* Points: checks, conversions, and the group operations around the kernel's additions. */
#ifndef KLN_SOFTWARE_POINT_H
#define KLN_SOFTWARE_POINT_H

#include "software/field.h"

/* Both accept only points of order n. */
kln_status kln_affine_load(const kln_context *c, kln_affine *r, const kln_point *p);
kln_status kln_affine_decompress(const kln_context *c, kln_affine *r, const kln_point *x_and_bit);

/* Stores a point of the subgroup. */
void kln_affine_store(const kln_context *c, kln_point *out, const kln_affine *p);
void kln_projective_store(const kln_context *c, kln_point *out, const kln_projective *p,
                          kln_secrecy secrecy);

/* The same, given 1/Z, or 0 if p is neutral. */
void kln_projective_store_with(const kln_context *c, kln_point *out, const kln_projective *p,
                               const kln_fe *inverse);

/* Records that a point has order n, on a curve where that is costly to check. */
void kln_vouch_for(const kln_curve *curve, kln_point *p);

/* SEC 1's compression bit: the lowest of y/x. */
unsigned kln_compression_bit(const kln_context *c, const kln_point *p);

void kln_projective_set(kln_projective *r, const kln_affine *p);
void kln_projective_set_neutral(kln_projective *r);

static inline void kln_affine_negate_if(const kln_context *c, uint64_t mask, kln_affine *p) {
    kln_fe_add_if(c, mask, &p->u, &p->x);
}

void kln_projective_negate(const kln_context *c, kln_projective *p);

static inline void kln_projective_add(const kln_context *c, kln_projective *r,
                                      const kln_projective *p, const kln_projective *q) {
    c->kernel->add(&c->group->coefficients, r, p, q);
}

static inline void kln_projective_add_affine(const kln_context *c, kln_projective *r,
                                             const kln_projective *p, const kln_affine *q) {
    c->kernel->add_affine(&c->group->coefficients, r, p, q);
}

/* Squares each coordinate `times` times. */
static inline void kln_affine_frobenius(const kln_context *c, kln_affine *r, const kln_affine *p,
                                        unsigned times) {
    c->kernel->square2(&r->x, &p->x, &r->u, &p->u, times);
}

static inline void kln_projective_frobenius(const kln_context *c, kln_projective *r,
                                            const kln_projective *p, unsigned times) {
    c->kernel->frobenius(r, p, times);
}

/* Makes finite, public points affine with one inversion; in lambda coordinates on request. */
void kln_normalize(const kln_context *c, kln_affine *r, const kln_projective *p, size_t count,
                   bool lambda);

#endif
