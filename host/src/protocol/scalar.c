#include "limbs.h"

const kln_scalar kln_scalar_one = {{1}};

void kln_scalar_reduce_once(const kln_order *order, kln_scalar *a) {
    kln_adjust(order, a, 0, -1);
    kln_add_n_if_negative(order, a);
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
    kln_scalar_reduce_once(order, &sum);
    *out = sum;
    kln_wipe(&sum, sizeof sum);
}

/* Reads a big-endian number without its last `drop` < 8 bits. */
static void load_shifted(kln_scalar *out, const uint8_t *in, size_t len, unsigned drop) {
    *out = (kln_scalar){{0}};
    if (!len)
        return;
    kln_limb *limb = out->limb;
    kln_unsigned_limb pending = in[--len] >> drop;
    for (unsigned count = 8 - drop; len--;) {
        kln_unsigned_limb byte = in[len];
        pending |= byte << count;
        count += 8;
        if (count >= KLN_LIMB_BITS) {
            *limb++ = (kln_limb)(pending & KLN_LIMB_MASK);
            count -= KLN_LIMB_BITS;
            pending = byte >> (8 - count);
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
    kln_limb pending = 0;
    unsigned count = 0;
    for (size_t i = order->bytes; i--;) {
        if (count >= 8) {
            out[i] = (uint8_t)pending;
            pending >>= 8;
            count -= 8;
        } else {
            out[i] = (uint8_t)(pending | (*limb & 0xff) << count);
            pending = *limb++ >> (8 - count);
            count += KLN_LIMB_BITS - 8;
        }
    }
}

static kln_limb nonzero(const kln_order *order, const kln_scalar *a) {
    kln_limb any = 0;
    for (size_t i = 0; i < order->limbs; i++)
        any |= a->limb[i];
    return kln_sign_mask(-any);
}

bool kln_scalar_is_zero(const kln_order *order, const kln_scalar *a) {
    return ~nonzero(order, a) & 1;
}

bool kln_scalar_is_reduced(const kln_order *order, const kln_scalar *a) {
    kln_limb borrow = 0;
    for (size_t i = 0; i < order->limbs; i++)
        borrow = kln_sign_mask(a->limb[i] - order->n.limb[i] + borrow);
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
    kln_scalar_reduce_once(order, out);
}

void kln_scalar_mul(const kln_order *order, kln_scalar *out, const kln_scalar *a,
                    const kln_scalar *b) {
    montgomery(order, out, a, b);
    montgomery(order, out, out, &order->r_squared);
}
