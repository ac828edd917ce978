/* Field operations above the kernel. */
#ifndef KLN_SOFTWARE_FIELD_H
#define KLN_SOFTWARE_FIELD_H

#include "software/context.h"

/* Whether a value may index a table. */
typedef enum { KLN_PUBLIC, KLN_SECRET } kln_secrecy;

extern const kln_fe kln_fe_zero, kln_fe_one;

static inline unsigned kln_fe_blocks(const kln_context *c) {
    return (c->field->words + 1) / 2;
}

static inline void kln_fe_add(const kln_context *c, kln_fe *r, const kln_fe *a, const kln_fe *b) {
    for (unsigned i = kln_fe_blocks(c); i--;)
        r->block[i] = a->block[i] ^ b->block[i];
}

/* r += a where the mask is all ones. */
static inline void kln_fe_add_if(const kln_context *c, uint64_t mask, kln_fe *r, const kln_fe *a) {
    for (unsigned i = kln_fe_blocks(c); i--;)
        r->block[i] ^= a->block[i] & mask;
}

static inline void kln_fe_copy_if(const kln_context *c, uint64_t mask, kln_fe *r, const kln_fe *a) {
    for (unsigned i = kln_fe_blocks(c); i--;)
        r->block[i] = (r->block[i] & ~mask) | (a->block[i] & mask);
}

static inline void kln_fe_mul(const kln_context *c, kln_fe *r, const kln_fe *a, const kln_fe *b) {
    c->kernel->mul(r, a, b);
}

static inline void kln_fe_square(const kln_context *c, kln_fe *r, const kln_fe *a) {
    c->kernel->square(r, a, 1);
}

void kln_fe_copy(kln_fe *r, const kln_fe *a);

/* Between an element and the words of a kln_point. Only what fits the field may be loaded. */
bool kln_fits_field(const kln_curve *curve, const uint32_t *words);
void kln_fe_load(const kln_context *c, kln_fe *r, const uint32_t *words);
void kln_fe_store(const kln_context *c, uint32_t *words, const kln_fe *a);

/* All ones if a is zero. */
uint64_t kln_fe_zero_mask(const kln_context *c, const kln_fe *a);

unsigned kln_fe_low_bit(const kln_context *c, const kln_fe *a);
unsigned kln_fe_trace(const kln_context *c, const kln_fe *a);

/* a^(2^times), by table where the field has one. */
void kln_fe_multisquare(const kln_context *c, kln_fe *r, const kln_fe *a, unsigned times,
                        kln_secrecy secrecy);

/* By Itoh and Tsujii's method. Zero gives zero. */
void kln_fe_invert(const kln_context *c, kln_fe *r, const kln_fe *a, kln_secrecy secrecy);

/* A root of z^2 + z = a, if Tr(a) = 0. For odd m it is the half-trace. */
void kln_fe_solve(const kln_context *c, kln_fe *r, const kln_fe *a, kln_secrecy secrecy);

#endif
