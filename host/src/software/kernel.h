/* A kernel is the hot code for one field on one back end. kernel/instance.h defines each. */
#ifndef KLN_SOFTWARE_KERNEL_H
#define KLN_SOFTWARE_KERNEL_H

#include <kleinian/curve.h>

#include "software/types.h"

/* The regular expansions that run in lanes have 8 digits up to sign, 4 squarings apart. */
#define KLN_LANES_ROW 8
#define KLN_LANES_SQUARINGS 4

/* The requests of a batch that run in step, and the stack that they may take. */
#define KLN_MAX_LANES 64
#define KLN_LANES_BYTES (72 * 1024)

struct kln_context;

/* A result may alias an operand. Where there are two, the first must not alias the operands of
 * the second. Everything runs in constant time unless its name says otherwise. */
typedef struct kln_kernel {
    void (*mul)(kln_fe *r, const kln_fe *a, const kln_fe *b);
    void (*mul2)(kln_fe *r, const kln_fe *a, const kln_fe *b, kln_fe *s, const kln_fe *c,
                 const kln_fe *d);
    void (*square)(kln_fe *r, const kln_fe *a, unsigned times);
    void (*square2)(kln_fe *r, const kln_fe *a, kln_fe *s, const kln_fe *b, unsigned times);
    void (*frobenius)(kln_projective *r, const kln_projective *p, unsigned times);
    void (*canonical)(kln_fe *r, const kln_fe *a);

    /* From (X0, Z0, X1, Z1) for jP and (j + 1)P, takes in the bits of k; x is that of P. */
    void (*ladder)(const kln_coefficients *curve, kln_fe state[4], const kln_fe *x,
                   const uint8_t *k, size_t k_len);

    /* Right for any two points of odd order, equal, opposite and neutral ones included. */
    void (*add)(const kln_coefficients *curve, kln_projective *r, const kln_projective *p,
                const kln_projective *q);
    void (*add_affine)(const kln_coefficients *curve, kln_projective *r, const kln_projective *p,
                       const kln_affine *q);

#if KLN_FULL
    /* Over GF(4) only. p += q in lambda coordinates; p is not q or -q, and all zero if neutral. */
    void (*add_lambda)(kln_projective *p, const kln_affine *q);

    /* For random curves only. Adding p to itself or its negative leaves Z = 0, which persists. */
    void (*double_vartime)(const kln_coefficients *curve, kln_lopez_dahab *p, bool kim_kim);
    void (*add_vartime)(const kln_coefficients *curve, kln_lopez_dahab *p, const kln_affine *q,
                        bool kim_kim);

    /* Linear passes: they touch every entry. */
    void (*select_affine)(kln_affine *r, const kln_affine *table, size_t count, size_t index);
    void (*select)(kln_projective *r, const kln_projective *table, size_t count, size_t index);
    void (*store)(kln_projective *table, size_t count, size_t index, const kln_projective *p);

    /* For random curves, where there are two lanes: two ladders, each from its first state. */
    void (*ladder_pair)(const kln_coefficients *curve, kln_fe states[2][4], const uint8_t *k0,
                        const uint8_t *k1, size_t k_len);

    /* For Koblitz curves only. Takes sums[0] through low[count - 1] to low[0] by Horner's rule, and
     * sums[1] through high. The row has KLN_LANES_ROW points. */
    void (*horner_in_two_streams)(const kln_coefficients *curve, kln_projective sums[2],
                                  const kln_affine *row, const int8_t *low, const int8_t *high,
                                  size_t count);

    /* For Koblitz curves only. Multiplies 1 to most_lanes points, which come with Z = 1. */
    void (*multiply_in_lanes)(const struct kln_context *c, kln_projective *points,
                              uint8_t (*k)[KLN_MAX_FIELD_BYTES], size_t count);
    size_t most_lanes;

    /* A linear map, from one of the two tables of a kln_map. */
    void (*map)(kln_fe *r, const kln_fe *a, const kln_block *by_bits);
    void (*map_vartime)(kln_fe *r, const kln_fe *a, const kln_block *by_nibbles);
#endif
} kln_kernel;

#endif
