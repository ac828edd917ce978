/* Arithmetic modulo the group order n. Time and memory addresses depend on n and on lengths alone.
 *
 * Limbs leave two bits of a word free. That makes every carry a shift, and lets the inversion
 * work on signed values in the same form. */
#ifndef KLN_PROTOCOL_SCALAR_H
#define KLN_PROTOCOL_SCALAR_H

#include <kleinian/software.h>

#if defined(__SIZEOF_INT128__) && !defined(KLN_NARROW_LIMBS)
typedef int64_t kln_limb;
typedef uint64_t kln_unsigned_limb;
__extension__ typedef __int128 kln_double_limb;
#define KLN_LIMB_BITS 62
#else
typedef int32_t kln_limb;
typedef uint32_t kln_unsigned_limb;
typedef int64_t kln_double_limb;
#define KLN_LIMB_BITS 30
#endif

#define KLN_LIMB_MASK (((kln_limb)1 << KLN_LIMB_BITS) - 1)
#define KLN_LIMBS_FOR(bytes) ((8 * (bytes) + 1) / KLN_LIMB_BITS + 1)

typedef struct {
    kln_limb limb[KLN_LIMBS_FOR(KLN_MAX_FIELD_BYTES)]; /* least significant first */
} kln_scalar;

typedef struct {
    kln_scalar n;
    kln_scalar r_squared; /* R^2 mod n, where R = 2^(limbs * KLN_LIMB_BITS) */
    kln_limb n_inverse;   /* 1/n modulo 2^KLN_LIMB_BITS */
    size_t limbs, bits, bytes;
} kln_order;

/* Generated, in the order of kln_curves. The limbs of each have room for a field element. */
extern const kln_order kln_orders[];

extern const kln_scalar kln_scalar_one;

/* Reads a big-endian number of at most a field element's length, without reducing it. */
void kln_scalar_load(kln_scalar *out, const uint8_t *in, size_t len);
/* Reads the leftmost `bits` bits of a string of any length, without reducing them. */
void kln_scalar_load_leftmost(kln_scalar *out, const uint8_t *in, size_t len, size_t bits);
/* Writes order->bytes bytes, big-endian. */
void kln_scalar_store(const kln_order *order, uint8_t *out, const kln_scalar *a);

/* These take unreduced values. A result that derives from a secret is itself secret. */
bool kln_scalar_is_zero(const kln_order *order, const kln_scalar *a);
bool kln_scalar_is_reduced(const kln_order *order, const kln_scalar *a); /* a < n */
bool kln_scalar_is_key(const kln_order *order, const kln_scalar *a);     /* 0 < a < n */
void kln_scalar_reduce(const kln_order *order, kln_scalar *out, const kln_scalar *a);

/* Subtracts n unless a < n, at much less cost. */
void kln_scalar_reduce_once(const kln_order *order, kln_scalar *a);

/* These take reduced values. `out` may be an operand. */
void kln_scalar_add(const kln_order *order, kln_scalar *out, const kln_scalar *a,
                    const kln_scalar *b);
void kln_scalar_mul(const kln_order *order, kln_scalar *out, const kln_scalar *a,
                    const kln_scalar *b);
/* b/a, and 0 if a is. It costs no more than 1/a. */
void kln_scalar_divide(const kln_order *order, kln_scalar *out, const kln_scalar *b,
                       const kln_scalar *a);

static inline void kln_scalar_invert(const kln_order *order, kln_scalar *out, const kln_scalar *a) {
    kln_scalar_divide(order, out, &kln_scalar_one, a);
}

#endif
