#include "scalar.h"

const kln_scalar kln_scalar_one = {{1}};

/* Keeps the compiler from learning that a mask has two values, and branching on it. */
static kln_limb opaque(kln_limb value) {
    __asm__("" : "+r"(value));
    return value;
}

static kln_limb sign_mask(kln_limb value) {
    return opaque(value >> (8 * sizeof value - 1));
}

/* a += (n & add) - (n & subtract). The top limb keeps the sign. */
static void adjust(const kln_order *order, kln_scalar *a, kln_limb add, kln_limb subtract) {
    size_t top = order->limbs - 1;
    kln_limb carry = 0;
    for (size_t i = 0; i <= top; i++) {
        carry += a->limb[i] + (order->n.limb[i] & add) - (order->n.limb[i] & subtract);
        a->limb[i] = i < top ? carry & KLN_LIMB_MASK : carry;
        carry >>= KLN_LIMB_BITS;
    }
}

static kln_limb negative(const kln_order *order, const kln_scalar *a) {
    return sign_mask(a->limb[order->limbs - 1]);
}

/* From [0, 2n), with limbs not yet carried, to [0, n). */
static void subtract_if_needed(const kln_order *order, kln_scalar *a) {
    adjust(order, a, 0, -1);
    adjust(order, a, negative(order, a), 0);
}

/* out = ab/R, for b < n and any a. Montgomery's product, a limb of a at a time. */
static void montgomery(const kln_order *order, kln_scalar *out, const kln_scalar *a,
                       const kln_scalar *b) {
    size_t limbs = order->limbs;
    kln_scalar sum = {{0}};
    for (size_t i = 0; i < limbs; i++) {
        kln_double_limb carry = sum.limb[0] + (kln_double_limb)a->limb[i] * b->limb[0];
        kln_limb q = (kln_limb)(-(kln_unsigned_limb)carry * (kln_unsigned_limb)order->n_inverse &
                                KLN_LIMB_MASK);
        carry = (carry + (kln_double_limb)q * order->n.limb[0]) >> KLN_LIMB_BITS;
        for (size_t j = 1; j < limbs; j++) {
            carry += sum.limb[j] + (kln_double_limb)a->limb[i] * b->limb[j] +
                     (kln_double_limb)q * order->n.limb[j];
            sum.limb[j - 1] = (kln_limb)(carry & KLN_LIMB_MASK);
            carry >>= KLN_LIMB_BITS;
        }
        sum.limb[limbs - 1] = (kln_limb)carry;
    }
    subtract_if_needed(order, &sum);
    *out = sum;
    kln_wipe(&sum, sizeof sum);
}

void kln_order_init(kln_order *order, const uint8_t *n, size_t len, size_t capacity) {
    order->limbs = KLN_LIMBS_FOR(capacity);
    order->bytes = len;
    order->bits = 8 * (len - 1);
    for (unsigned top = n[0]; top; top >>= 1)
        order->bits++;
    kln_scalar_load(&order->n, n, len);

    /* An odd number is its own inverse modulo 8, and each Newton step doubles the good bits. */
    kln_unsigned_limb low = (kln_unsigned_limb)order->n.limb[0], inverse = low;
    for (size_t good = 3; good < KLN_LIMB_BITS; good *= 2)
        inverse *= 2 - low * inverse;
    order->n_inverse = (kln_limb)(inverse & KLN_LIMB_MASK);

    /* Double up to R, which is 1 in Montgomery form. Then raise 2 to log2 R in that form. */
    size_t top = order->bits - 1, log_r = order->limbs * KLN_LIMB_BITS;
    kln_scalar *power = &order->r_squared;
    *power = (kln_scalar){{0}};
    power->limb[top / KLN_LIMB_BITS] = (kln_limb)1 << top % KLN_LIMB_BITS;
    for (size_t i = top; i < log_r; i++)
        kln_scalar_add(order, power, power, power);
    for (size_t bit = 1024; bit; bit >>= 1) {
        if (2 * bit <= log_r)
            montgomery(order, power, power, power);
        if (log_r & bit)
            kln_scalar_add(order, power, power, power);
    }
}

/* Reads a big-endian number without its last `drop` < 8 bits. */
static void load_shifted(kln_scalar *out, const uint8_t *in, size_t len, unsigned drop) {
    kln_limb *limb = out->limb;
    kln_double_limb pending = 0;
    size_t count = 0;
    *out = (kln_scalar){{0}};
    for (; len--; drop = 0) {
        pending |= (kln_double_limb)(in[len] >> drop) << count;
        count += 8 - drop;
        if (count >= KLN_LIMB_BITS) {
            *limb++ = (kln_limb)(pending & KLN_LIMB_MASK);
            pending >>= KLN_LIMB_BITS;
            count -= KLN_LIMB_BITS;
        }
    }
    *limb = (kln_limb)pending;
}

void kln_scalar_load(kln_scalar *out, const uint8_t *in, size_t len) {
    load_shifted(out, in, len, 0);
}

void kln_scalar_load_leftmost(kln_scalar *out, const uint8_t *in, size_t len, size_t bits) {
    if (len <= bits / 8)
        load_shifted(out, in, len, 0);
    else
        load_shifted(out, in, (bits + 7) / 8, -(unsigned)bits % 8);
}

void kln_scalar_store(const kln_order *order, uint8_t *out, const kln_scalar *a) {
    const kln_limb *limb = a->limb;
    kln_double_limb pending = 0;
    size_t count = 0;
    for (size_t i = order->bytes; i--;) {
        if (count < 8) {
            pending |= (kln_double_limb)*limb++ << count;
            count += KLN_LIMB_BITS;
        }
        out[i] = (uint8_t)pending;
        pending >>= 8;
        count -= 8;
    }
}

static kln_limb nonzero(const kln_order *order, const kln_scalar *a) {
    kln_limb any = 0;
    for (size_t i = 0; i < order->limbs; i++)
        any |= a->limb[i];
    return sign_mask(-any);
}

bool kln_scalar_is_zero(const kln_order *order, const kln_scalar *a) {
    return ~nonzero(order, a) & 1;
}

bool kln_scalar_is_reduced(const kln_order *order, const kln_scalar *a) {
    kln_limb borrow = 0;
    for (size_t i = 0; i < order->limbs; i++)
        borrow = sign_mask(a->limb[i] - order->n.limb[i] + borrow);
    return borrow & 1;
}

bool kln_scalar_is_key(const kln_order *order, const kln_scalar *a) {
    return kln_scalar_is_reduced(order, a) & nonzero(order, a);
}

void kln_scalar_reduce(const kln_order *order, kln_scalar *out, const kln_scalar *a) {
    kln_scalar_mul(order, out, a, &kln_scalar_one);
}

void kln_scalar_add(const kln_order *order, kln_scalar *out, const kln_scalar *a,
                    const kln_scalar *b) {
    for (size_t i = 0; i < order->limbs; i++)
        out->limb[i] = a->limb[i] + b->limb[i];
    subtract_if_needed(order, out);
}

void kln_scalar_mul(const kln_order *order, kln_scalar *out, const kln_scalar *a,
                    const kln_scalar *b) {
    montgomery(order, out, a, b);
    montgomery(order, out, out, &order->r_squared);
}

/* Inversion by the division steps of Bernstein and Yang, "Fast constant-time gcd computation and
 * modular inversion". From (f, g) = (n, a) they reach (+-1, 0). Alongside, da = f and ea = g
 * modulo n, so +-d is the inverse. */

/* A limb's worth of steps takes (f, g) to (uf + vg, qf + rg) / 2^KLN_LIMB_BITS. */
typedef struct {
    kln_limb u, v, q, r;
} transition;

/* The low limbs alone decide these steps. Returns the new delta. */
static kln_limb division_steps(transition *out, kln_limb delta, kln_unsigned_limb f,
                               kln_unsigned_limb g) {
    kln_unsigned_limb u = 1, v = 0, q = 0, r = 1;
    for (size_t i = 0; i < KLN_LIMB_BITS; i++) {
        kln_unsigned_limb positive = (kln_unsigned_limb)sign_mask(-delta);
        kln_unsigned_limb odd = (kln_unsigned_limb)opaque(-(kln_limb)(g & 1));
        kln_unsigned_limb swap = positive & odd;
        /* An odd g becomes g - f if delta > 0, else g + f. In the first case f becomes the old g.
         */
        g += ((f ^ positive) - positive) & odd;
        q += ((u ^ positive) - positive) & odd;
        r += ((v ^ positive) - positive) & odd;
        f += g & swap;
        u = (u + (q & swap)) << 1;
        v = (v + (r & swap)) << 1;
        g >>= 1;
        delta = (delta ^ (kln_limb)swap) - (kln_limb)swap + 1;
    }
    *out = (transition){(kln_limb)u, (kln_limb)v, (kln_limb)q, (kln_limb)r};
    return delta;
}

/* The multiple of n, in (-2^KLN_LIMB_BITS, 0], that clears the low limb of a sum. */
static kln_limb clearing_multiple(const kln_order *order, kln_double_limb sum) {
    return -(kln_limb)((kln_unsigned_limb)sum * (kln_unsigned_limb)order->n_inverse &
                       KLN_LIMB_MASK);
}

/* Applies a transition modulo n. For (f, g) the division is exact, so no multiple of n is added.
 * For (d, e), values in (-n, n) go to (-2n, n). */
static void transform(const kln_order *order, const transition *t, kln_scalar *x, kln_scalar *y) {
    kln_double_limb sum_x = 0, sum_y = 0;
    kln_limb clear_x = 0, clear_y = 0;
    for (size_t i = 0; i < order->limbs; i++) {
        sum_x += (kln_double_limb)t->u * x->limb[i] + (kln_double_limb)t->v * y->limb[i];
        sum_y += (kln_double_limb)t->q * x->limb[i] + (kln_double_limb)t->r * y->limb[i];
        if (i == 0) {
            clear_x = clearing_multiple(order, sum_x);
            clear_y = clearing_multiple(order, sum_y);
        }
        sum_x += (kln_double_limb)clear_x * order->n.limb[i];
        sum_y += (kln_double_limb)clear_y * order->n.limb[i];
        if (i > 0) {
            x->limb[i - 1] = (kln_limb)(sum_x & KLN_LIMB_MASK);
            y->limb[i - 1] = (kln_limb)(sum_y & KLN_LIMB_MASK);
        }
        sum_x >>= KLN_LIMB_BITS;
        sum_y >>= KLN_LIMB_BITS;
    }
    x->limb[order->limbs - 1] = (kln_limb)sum_x;
    y->limb[order->limbs - 1] = (kln_limb)sum_y;
}

void kln_scalar_invert(const kln_order *order, kln_scalar *out, const kln_scalar *a) {
    struct {
        kln_scalar f, g, d, e;
        transition t;
    } s = {.f = order->n, .g = *a, .e = {{1}}};
    kln_limb delta = 1;
    size_t enough = (49 * order->bits + 80) / 17; /* their theorem 11.2 */
    for (size_t done = 0; done < enough; done += KLN_LIMB_BITS) {
        delta = division_steps(&s.t, delta, (kln_unsigned_limb)s.f.limb[0],
                               (kln_unsigned_limb)s.g.limb[0]);
        transform(order, &s.t, &s.f, &s.g);
        transform(order, &s.t, &s.d, &s.e);
        adjust(order, &s.d, negative(order, &s.d), 0);
        adjust(order, &s.e, negative(order, &s.e), 0);
    }
    kln_limb negate = negative(order, &s.f);
    for (size_t i = 0; i < order->limbs; i++)
        s.d.limb[i] = (s.d.limb[i] ^ negate) - negate;
    adjust(order, &s.d, 0, 0);
    adjust(order, &s.d, negative(order, &s.d), 0);
    *out = s.d;
    kln_wipe(&s, sizeof s);
}
