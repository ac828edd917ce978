/* The software engines, and the field arithmetic under them. */
#ifndef KLEINIAN_SOFTWARE_H
#define KLEINIAN_SOFTWARE_H

#include "engine.h"

/* The fastest back end that this processor runs; never NULL. The environment variable
 * KLEINIAN_BACKEND, read once, forces one. If it names none that runs here, every operation on
 * the engine gives KLN_ERR_BACKEND. */
KLN_API kln_engine *kln_software(void);

/* By the name that kln_engine_name gives, such as "portable". NULL if unknown, or if this processor
 * cannot run it. */
KLN_API kln_engine *kln_backend_by_name(const char *name);

/* The back ends that run here, fastest first, from index 0; NULL past the last. */
KLN_API kln_engine *kln_backend_at(size_t index);

/* (r0 + r1 * tau)P on a Koblitz curve, where tau is the Frobenius map. r0 and r1 are in two's
 * complement, of `len` bytes each, at most field_bytes. Any engine and any method serve. */
KLN_API kln_status kln_mul_tau(kln_engine *engine, const kln_curve *curve, kln_point *out,
                               const uint8_t *r0, const uint8_t *r1, size_t len, const kln_point *p,
                               const char *method);

/* sign * tau^a * (tau - mu)^b. */
typedef struct kln_term {
    int8_t sign;
    uint8_t b;
    uint16_t a;
} kln_term;

#define KLN_MAX_TERMS 192

/* The terms that the method "kleinian" adds up for a public k, which are those of the core's
 * `fast` profile. *count holds the room in `terms` and receives their number. */
KLN_API kln_status kln_expand(const kln_curve *curve, kln_term *terms, size_t *count,
                              const uint8_t *k, size_t k_len);

/* Arithmetic in the curve's field, on a software engine, for test benches and experiments.
 * Elements have field_bytes bytes; one of more than m bits gives KLN_ERR_RANGE. */
KLN_API kln_status kln_field_mul(kln_engine *engine, const kln_curve *curve, uint8_t *out,
                                 const uint8_t *a, const uint8_t *b);

/* a^(2^times). */
KLN_API kln_status kln_field_square(kln_engine *engine, const kln_curve *curve, uint8_t *out,
                                    const uint8_t *a, unsigned times);

/* 1/a, and 0 for 0. */
KLN_API kln_status kln_field_invert(kln_engine *engine, const kln_curve *curve, uint8_t *out,
                                    const uint8_t *a);

/* The trace, as the element 0 or 1. */
KLN_API kln_status kln_field_trace(kln_engine *engine, const kln_curve *curve, uint8_t *out,
                                   const uint8_t *a);

/* The half-trace z, for which z^2 + z = a + Tr(a). Not on k4-149, whose degree is even. */
KLN_API kln_status kln_field_half_trace(kln_engine *engine, const kln_curve *curve, uint8_t *out,
                                        const uint8_t *a);

/* Clears memory, in a way that the compiler keeps. */
KLN_API void kln_wipe(void *memory, size_t len);

#endif
