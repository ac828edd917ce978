/* What the protocols share. */
#ifndef KLN_PROTOCOL_COMMON_H
#define KLN_PROTOCOL_COMMON_H

#include <kleinian/protocol.h>

#include "core/bytes.h"
#include "core/curve.h"
#include "core/secret.h"
#include "scalar.h"

#define KLN_TRY(call)                                                                              \
    do {                                                                                           \
        kln_status failure = (call);                                                               \
        if (failure)                                                                               \
            return failure;                                                                        \
    } while (0)

/* Declares a variable that is wiped on every way out of its block. */
#define KLN_WIPED(type) __attribute__((cleanup(wipe_##type))) type
#define KLN_DEFINE_WIPE(type)                                                                      \
    static inline void wipe_##type(type *value) {                                                  \
        kln_wipe(value, sizeof *value);                                                            \
    }

typedef uint8_t kln_bytes[KLN_MAX_FIELD_BYTES];
KLN_DEFINE_WIPE(kln_bytes)
KLN_DEFINE_WIPE(kln_point)
KLN_DEFINE_WIPE(kln_scalar)

/* At least half of all random candidates are in range, so only a broken source fails this often. */
#define KLN_MAX_CANDIDATES 128

/* Lets a fact about a secret steer a branch. */
static inline bool kln_reveal(bool fact) {
    kln_declassify(&fact, sizeof fact);
    return fact;
}

/* Compares in constant time. The answer is as secret as the operands. */
bool kln_equal(const void *a, const void *b, size_t len);

static inline bool kln_is_device(const kln_engine *engine) {
    return kln_same_name(kln_engine_name(engine), "device");
}

kln_status kln_order_of(const kln_curve *curve, const kln_order **out);

/* KLN_OK if `out` has room for `needed` bytes. The caller sets *len once it has written them. */
kln_status kln_check_room(const uint8_t *out, size_t *len, size_t needed);

/* Reads a number in [0, n), or in [1, n); KLN_ERR_KEY for any other. */
kln_status kln_load_residue(const kln_order *order, kln_scalar *out, const uint8_t *in, size_t len);
kln_status kln_load_key(const kln_order *order, kln_scalar *out, const uint8_t *in, size_t len);

kln_status kln_draw_key(const kln_order *order, kln_scalar *out, const kln_random *random);

/* kP in constant time, or kG if p is NULL. KLN_ERR_INFINITY if that is the result. */
kln_status kln_secret_multiple(kln_engine *engine, const kln_curve *curve, const kln_order *order,
                               kln_point *out, const kln_scalar *k, const kln_point *p);

/* uP + vQ for public numbers. KLN_ERR_INFINITY if that is the result. */
kln_status kln_public_sum(kln_engine *engine, const kln_curve *curve, const kln_order *order,
                          kln_point *out, const kln_scalar *u, const kln_point *p,
                          const kln_scalar *v, const kln_point *q);

/* ---- The parts of ECDH and of verification that surround the engine's work ---- */

/* What multiplies the peer's point: d, or hd with KLN_ECDH_COFACTOR. */
kln_status kln_ecdh_scalar(const kln_curve *curve, const kln_order *order, kln_scalar *k,
                           const uint8_t *d, size_t d_len, unsigned flags);

/* KLN_ERR_SIGNATURE_FORMAT unless there are two numbers in [1, n). */
kln_status kln_load_signature(const kln_curve *curve, const kln_order *order, kln_scalar *r,
                              kln_scalar *s, const uint8_t *signature, size_t len);

/* ECDSA's e, reduced. */
void kln_digest_to_number(const kln_order *order, kln_scalar *e, const uint8_t *digest, size_t len);

/* r, and the weights u = e/s and v = r/s of the signature's commitment uG + vQ. */
kln_status kln_signature_weights(const kln_curve *curve, const kln_order *order, kln_scalar *r,
                                 kln_scalar *u, kln_scalar *v, const uint8_t *signature, size_t len,
                                 const uint8_t *digest, size_t digest_len);

/* The verdict on a signature, from its commitment (e/s)G + (r/s)Q, which may be at infinity. */
kln_status kln_commitment_matches(const kln_curve *curve, const kln_order *order,
                                  const kln_point *commitment, const kln_scalar *r);

#endif
