/* Scalars in Z[tau], for Koblitz curves over GF(q), q = 2 or 4.
 *
 * Here tau^2 = tau - q on every curve: tau is the Frobenius map F, or -F where `negated` says so.
 * The recoders fold that sign into their digits, so that a digit at place i multiplies F^i.
 */
#ifndef KLN_SOFTWARE_TAU_H
#define KLN_SOFTWARE_TAU_H

#include <kleinian/software.h>

#include "software/methods.h"

/* Integers are little-endian arrays of signed limbs, each within +-2^27 once carried. A small
 * negative number then has zero upper limbs, and long sums of products fit 64 bits. */
#define KLN_LIMB_BITS 28
#define KLN_HALF_LIMBS 11 /* a coordinate of a reduced scalar */
#define KLN_FULL_LIMBS 21 /* field_bytes bytes */

#define KLN_MAX_WIDTH 8
#define KLN_MAX_ROW 64
#define KLN_MAX_PLACES (22 * KLN_LIMB_BITS)

typedef struct kln_integer {
    const int32_t *limb;
    unsigned count;
} kln_integer;

/* x + y * tau. */
typedef struct kln_tau_integer {
    int64_t x[KLN_HALF_LIMBS], y[KLN_HALF_LIMBS];
} kln_tau_integer;

/* Digit `index` is the sum of two earlier ones, each times +-tau^shift. */
typedef struct kln_digit_step {
    uint8_t index;
    struct kln_digit_part {
        uint8_t index, shift;
        bool negative;
    } first, second;
} kln_digit_step;

/* For each odd u below 2^(bits - 1), an element of least norm that is u modulo 2^bits when tau is
 * read as `root`. Digit u has index u / 2, and digit -u is its negative. */
typedef struct kln_digit_set {
    uint8_t bits, count;
    uint16_t root;
    const uint64_t *values;      /* four to a word, lowest first: a byte of x, then a byte of y */
    const kln_digit_step *steps; /* count - 1 */
    /* If bits is 5: x and y of each digit from -15 to 15 over tau^(width - 1), rounded down,
     * plus 2. Each takes two bits, lowest first. */
    uint32_t shares[2];
} kln_digit_set;

typedef struct kln_tau_width {
    const kln_digit_set *digits;
    uint8_t length;  /* of a regular expansion */
    uint8_t exposed; /* how many of its additions, the last ones, could be exceptional */
} kln_tau_width;

typedef struct kln_tau {
    uint8_t log_q, limbs;
    bool negated;
    int32_t leap[2]; /* the conjugate of tau to the power KLN_LIMB_BITS / log_q */
    /* A short basis of the elements that annihilate the subgroup; basis[0] has an odd x.
     * k * quotient[i] / 2^(28 * point) is the coordinate of k along basis[i]. */
    kln_integer basis[2][2], quotient[2];
    uint8_t point;
    /* The integer that F acts as, n, and 2^(56 * point) / n. */
    kln_integer eigenvalue, order, reciprocal;
    kln_tau_width widths[KLN_MAX_WIDTH + 1];
    const struct kln_converter *converter;
} kln_tau;

static inline bool kln_part_is_negative(const kln_tau *tau, struct kln_digit_part part) {
    return part.negative ^ (tau->negated & part.shift);
}

/* The width of the expansions that run in lanes: 5 over GF(2), and 3 over GF(4). */
static inline unsigned kln_lanes_width(const kln_tau *tau) {
    return KLN_LANES_SQUARINGS / tau->log_q + 1;
}

/* A short element that acts as k does, in constant time. Along basis[i] it takes off the integer
 * nearest to k's coordinate plus bias[i] / 2^28. */
void kln_tau_reduce(const kln_context *c, kln_tau_integer *r, const uint8_t *k,
                    const int64_t bias[2]);

/* Adds basis[0] if r is a multiple of the prime (2, tau). */
void kln_tau_make_odd(const kln_tau *tau, kln_tau_integer *r);

/* A recoder works on the two lowest limbs, as x and y, for 28 / log_q places. That decides its
 * digits exactly. kln_tau_advance then joins what is left of them to the upper limbs. */
static inline int64_t kln_tau_low(const int64_t *limb) {
    return limb[0] + limb[1] * (1 << KLN_LIMB_BITS);
}

static inline void kln_tau_divide(int64_t *x, int64_t *y, unsigned log_q) {
    int64_t part = *x >> log_q;
    *x = *y + part;
    *y = -part;
}

/* Over GF(2) and for public values: divides by tau as often as it goes, but at most `limit` times
 * and at most 28. Returns how often. */
static inline unsigned kln_tau_skip(int64_t *x, int64_t *y, unsigned limit) {
    /* tau as a 2-adic number, and the powers of its conjugate, which is 2 / tau. */
    const uint32_t root = 0x31b39fa6;
    static const int16_t conjugates[KLN_LIMB_BITS + 1][2] = {
        {1, 0},        {1, -1},     {-1, -1},     {-3, 1},       {-1, 3},       {5, 1},
        {7, -5},       {-3, -7},    {-17, 3},     {-11, 17},     {23, 11},      {45, -23},
        {-1, -45},     {-91, 1},    {-89, 91},    {93, 89},      {271, -93},    {85, -271},
        {-457, -85},   {-627, 457}, {287, 627},   {1541, -287},  {967, -1541},  {-2115, -967},
        {-4049, 2115}, {181, 4049}, {8279, -181}, {7917, -8279}, {-8641, -7917}};
    unsigned places = (unsigned)__builtin_ctz(((uint32_t)*x + (uint32_t)*y * root) | 1u << limit);
    int64_t a = conjugates[places][0], b = conjugates[places][1];
    int64_t high_x = *x >> places, high_y = *y >> places;
    int64_t low_x = *x & ((1 << places) - 1), low_y = *y & ((1 << places) - 1);
    *x = high_x * a - 2 * high_y * b + ((low_x * a - 2 * low_y * b) >> places);
    *y = high_x * b + high_y * (a + b) + ((low_x * b + low_y * (a + b)) >> places);
    return places;
}

void kln_tau_advance(const kln_tau *tau, kln_tau_integer *r, int64_t x, int64_t y);

/* Whether all limbs from `first` on are zero. Not for secrets. */
bool kln_tau_ends_before(const kln_tau *tau, const kln_tau_integer *r, unsigned first);

/* The width-w tau-NAF, over GF(2). Returns its length; the digits after it are zero. */
size_t kln_recode_tnaf(const kln_context *c, int8_t digits[restrict KLN_MAX_PLACES],
                       const uint8_t *k, unsigned width);

/* widths[width].length odd digits, width - 1 places apart, in constant time. */
void kln_recode_regular(const kln_context *c, int8_t *digits, const uint8_t *k, unsigned width);

/* The multiples of a public point by the digits, in affine or lambda-affine coordinates. */
void kln_digit_multiples(const kln_context *c, kln_affine *row, const kln_digit_set *set,
                         const kln_affine *p, bool lambda);

/* The sum of each bucket times its digit. It uses the buckets up. */
void kln_digit_sum(const kln_context *c, kln_projective *r, const kln_digit_set *set,
                   kln_projective *buckets);

/* F^places of each point of a public row. */
void kln_row_frobenius(const kln_context *c, kln_affine *r, const kln_affine *row, size_t count,
                       unsigned places);

#endif
