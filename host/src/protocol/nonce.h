/* The nonces of RFC 6979, section 3.2. */
#ifndef KLN_PROTOCOL_NONCE_H
#define KLN_PROTOCOL_NONCE_H

#include "hmac.h"

#define KLN_NONCE_EXTRA_BYTES 32

typedef struct {
    kln_hmac k; /* the RFC's K */
    /* Its V, and behind that what goes into a new K: a byte, the key, the digest and extra data. */
    uint8_t v[KLN_MAX_HASH_BYTES + 1 + 2 * KLN_MAX_FIELD_BYTES + KLN_NONCE_EXTRA_BYTES];
    bool failed, used;
} kln_nonces;
KLN_DEFINE_WIPE(kln_nonces)

/* From the key d and the reduced digest e. `random`, unless NULL, gives additional data. */
kln_status kln_nonces_start(kln_nonces *nonces, const kln_order *order, const kln_scalar *d,
                            const kln_scalar *e, const kln_hash *hash, const kln_random *random);

kln_status kln_nonces_next(kln_nonces *nonces, const kln_order *order, kln_scalar *out);

#endif
