/* Division modulo n by the division steps of Bernstein and Yang, "Fast constant-time gcd
 * computation and modular inversion". One step is
 *
 *     (delta, f, g) -> (1 - delta, g, (g - f)/2)    if delta > 0 and g is odd
 *                      (1 + delta, f, (g + f)/2)    else if g is odd
 *                      (1 + delta, f, g/2)          else
 *
 * From (1/2, n, a) the steps reach f = +-1 and g = 0. Alongside, da = bf and ea = bg modulo n, so
 * +-d is b/a. The code keeps the integer zeta = -(delta + 1/2), negative when delta > 0. */
#include "limbs.h"

/* Steps that take (f, g) to (uf + vg, qf + rg), divided by a power of 2. */
typedef struct {
    kln_limb u, v, q, r;
} transition;

/* A run of STEPS steps depends only on that many low bits of f and g, and the entries of its matrix
 * have one bit more. So three fields of one word hold f, -u and -v, those of another g, -q and -r,
 * and one addition serves all three. An entry lies in (-2^STEPS, 2^STEPS], hence the minus signs.
 */
enum { STEPS = (KLN_LIMB_BITS - 2) / 3, FIELD = STEPS + 1, RUNS_A_LIMB = KLN_LIMB_BITS / STEPS };
#define ONE ((kln_limb)1 << STEPS) /* as an entry of a run's matrix */

static inline void unpack(kln_limb packed, kln_limb *first, kln_limb *second) {
    packed += ONE + (ONE << FIELD); /* so that the two lower fields borrow nothing */
    *first = ONE - (packed >> FIELD & (2 * ONE - 1));
    *second = -(packed >> 2 * FIELD);
}

static inline transition run_of_steps(kln_limb *zeta, kln_limb f_low, kln_limb g_low) {
    kln_limb f = (f_low & (ONE - 1)) - (ONE << FIELD), g = (g_low & (ONE - 1)) - (ONE << 2 * FIELD);
    /* f is odd. So for an odd g, (g + f)/2 is half_g + 1 + half_f, and (g - f)/2 the same with
     * ~half_f. That takes the shift and the negation out of the chain from one g to the next. */
    kln_limb z = *zeta, half_f = f >> 1;
#ifndef __OPTIMIZE_SIZE__
#pragma GCC unroll 20
#endif
    for (int i = 0; i < STEPS; i++) {
        kln_limb positive = kln_sign_mask(z), odd = -(g & 1), half_g = g >> 1;
        KLN_CONCEAL(odd, "r");
        kln_limb swap = positive & odd, rounded = half_g - odd;
        KLN_CONCEAL(rounded, "r"); /* so that the compiler keeps this order of additions */
        g = rounded + ((half_f ^ positive) & odd);
        half_f ^= (half_f ^ half_g) & swap;
        z = (z ^ swap) - 1;
    }
    transition t;
    unpack(2 * half_f, &t.u, &t.v);
    unpack(g, &t.q, &t.r);
    *zeta = z;
    return t;
}

/* ax + by, as far as it fits a word. */
static inline kln_limb low_sum(kln_limb a, kln_limb x, kln_limb b, kln_limb y) {
    return (kln_limb)((kln_unsigned_limb)a * (kln_unsigned_limb)x +
                      (kln_unsigned_limb)b * (kln_unsigned_limb)y);
}

/* Up to RUNS_A_LIMB runs, from the low limbs of f and g. The divisor is 2^KLN_LIMB_BITS. */
static transition runs_of_steps(kln_limb *zeta, kln_limb f, kln_limb g, size_t runs) {
    kln_limb scale = (kln_limb)1 << (KLN_LIMB_BITS - runs * STEPS);
    transition all = {scale, 0, 0, scale};
    while (runs--) {
        transition t = run_of_steps(zeta, f, g);
        kln_limb next_f = low_sum(t.u, f, t.v, g) >> STEPS;
        g = low_sum(t.q, f, t.r, g) >> STEPS;
        f = next_f;
        all = (transition){t.u * all.u + t.v * all.q, t.u * all.v + t.v * all.r,
                           t.q * all.u + t.r * all.q, t.q * all.v + t.r * all.r};
    }
    return all;
}

/* The multiple of n to add to ad + be so that the low limb is zero. It first adds n to a negative d
 * or e, which keeps both within (-2n, n). */
static inline kln_limb clearing_multiple(const kln_order *order, kln_limb a, const kln_scalar *d,
                                         kln_limb b, const kln_scalar *e) {
    kln_limb multiple = (a & kln_negative(order, d)) + (b & kln_negative(order, e));
    kln_limb low = low_sum(a, d->limb[0], b, e->limb[0]);
    return multiple - (low_sum(order->n_inverse, low, 1, multiple) & KLN_LIMB_MASK);
}

static inline kln_double_limb product(kln_limb a, kln_limb b) {
    return (kln_double_limb)a * b;
}

/* Applies a transition, and adds these multiples of n before it divides. */
KLN_HOT void transform(const kln_order *order, transition t, kln_scalar *x, kln_scalar *y,
                       kln_limb to_x, kln_limb to_y) {
    kln_double_limb sum_x = 0, sum_y = 0;
    size_t limbs = order->limbs;
    for (size_t i = 0; i < limbs; i++) {
        kln_limb x_i = x->limb[i], y_i = y->limb[i], n_i = order->n.limb[i];
        sum_x += product(t.u, x_i) + product(t.v, y_i) + product(to_x, n_i);
        sum_y += product(t.q, x_i) + product(t.r, y_i) + product(to_y, n_i);
        if (i > 0) {
            x->limb[i - 1] = (kln_limb)(sum_x & KLN_LIMB_MASK);
            y->limb[i - 1] = (kln_limb)(sum_y & KLN_LIMB_MASK);
        }
        sum_x >>= KLN_LIMB_BITS;
        sum_y >>= KLN_LIMB_BITS;
    }
    x->limb[limbs - 1] = (kln_limb)sum_x;
    y->limb[limbs - 1] = (kln_limb)sum_y;
}

void kln_scalar_divide(const kln_order *order, kln_scalar *out, const kln_scalar *b,
                       const kln_scalar *a) {
    struct {
        kln_scalar f, g, d, e;
    } s = {.f = order->n, .g = *a, .e = *b};
    kln_limb zeta = -1;

    /* Enough for every 0 <= g <= f: Bernstein, Chen, Harrison and others, "Accelerating and
     * verifying constant-time modular inversion", theorem 1. */
    size_t steps = 9437 * order->bits / 4096 + 1;
    for (size_t left = (steps + STEPS - 1) / STEPS, runs; left; left -= runs) {
        runs = left < RUNS_A_LIMB ? left : RUNS_A_LIMB;
        transition t = runs_of_steps(&zeta, s.f.limb[0], s.g.limb[0], runs);
        transform(order, t, &s.f, &s.g, 0, 0);
        transform(order, t, &s.d, &s.e, clearing_multiple(order, t.u, &s.d, t.v, &s.e),
                  clearing_multiple(order, t.q, &s.d, t.r, &s.e));
    }

    kln_add_n_if_negative(order, &s.d);
    kln_limb negate = kln_negative(order, &s.f);
    for (size_t i = 0; i < order->limbs; i++)
        s.d.limb[i] = (s.d.limb[i] ^ negate) - negate;
    kln_adjust(order, &s.d, 0, 0);
    kln_add_n_if_negative(order, &s.d);
    *out = s.d;
    kln_wipe(&s, sizeof s);
}
