/* The commands of a core's key unit: how a request is put together, and what the protocols ask.
 * It needs none of the generated register names. */
#ifndef KLN_DEVICE_KEY_UNIT_H
#define KLN_DEVICE_KEY_UNIT_H

#include <kleinian/device.h>

#include "protocol/common.h"

/* NULL for an engine of another kind. */
static inline kln_device *kln_device_of(kln_engine *engine) {
    return engine && kln_is_device(engine) ? (kln_device *)engine : NULL;
}

/* ECDSA's e as the core takes it, not reduced: the digest's leftmost bits, as many as n has.
 * Returns its length in bytes. */
size_t kln_leftmost_bits(const kln_curve *curve, kln_bytes e, const uint8_t *digest, size_t len);

/* Whether the engine is a core for this curve that verifies a signature by one command. */
bool kln_core_verifies(kln_engine *engine, const kln_curve *curve);

/* kln_ecdsa_verify and kln_ecdsa_verify_batch on such a core. No pointer but `each` is null. */
kln_status kln_core_verify(kln_engine *engine, const kln_curve *curve, const uint8_t *signature,
                           size_t len, const kln_point *public_key, const uint8_t *digest,
                           size_t digest_len);
kln_status kln_core_verify_batch(kln_engine *engine, const kln_curve *curve, kln_status *each,
                                 const uint8_t *signatures, size_t len,
                                 const kln_point *public_keys, const uint8_t *digests,
                                 size_t digest_len, size_t count);

#endif
