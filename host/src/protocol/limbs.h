/* Signs and carries of a kln_scalar, in constant time. Its top limb holds the sign. */
#ifndef KLN_PROTOCOL_LIMBS_H
#define KLN_PROTOCOL_LIMBS_H

#include "core/secret.h"
#include "scalar.h"

/* Inlined where speed counts for more than size. */
#ifdef __OPTIMIZE_SIZE__
#define KLN_HOT static inline
#else
#define KLN_HOT static inline __attribute__((always_inline))
#endif

/* All ones if the value is negative. */
static inline kln_limb kln_sign_mask(kln_limb value) {
    kln_limb mask = value >> (8 * sizeof value - 1);
    KLN_CONCEAL(mask, "r");
    return mask;
}

static inline kln_limb kln_negative(const kln_order *order, const kln_scalar *a) {
    return kln_sign_mask(a->limb[order->limbs - 1]);
}

/* a += (n & add) - (n & subtract). It also carries limbs that were too large or negative. */
static inline void kln_adjust(const kln_order *order, kln_scalar *a, kln_limb add,
                              kln_limb subtract) {
    size_t top = order->limbs - 1;
    kln_limb carry = 0;
    for (size_t i = 0; i <= top; i++) {
        carry += a->limb[i] + (order->n.limb[i] & add) - (order->n.limb[i] & subtract);
        a->limb[i] = i < top ? carry & KLN_LIMB_MASK : carry;
        carry >>= KLN_LIMB_BITS;
    }
}

static inline void kln_add_n_if_negative(const kln_order *order, kln_scalar *a) {
    kln_adjust(order, a, kln_negative(order, a), 0);
}

#endif
