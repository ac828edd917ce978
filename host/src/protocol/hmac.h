/* HMAC (RFC 2104), for keys as long as a digest and for short messages. */
#ifndef KLN_PROTOCOL_HMAC_H
#define KLN_PROTOCOL_HMAC_H

#include "common.h"

#define KLN_MAX_HMAC_MESSAGE_BYTES 256

enum { KLN_INNER_PAD = 0x36, KLN_OUTER_PAD = 0x5c };

typedef struct {
    const kln_hash *hash;
    uint8_t key[KLN_MAX_HASH_BYTES]; /* as given, or as a built-in hash has prepared it */
} kln_hmac;
KLN_DEFINE_WIPE(kln_hmac)

/* NULL is a key of zeros. */
void kln_hmac_set_key(kln_hmac *hmac, const kln_hash *hash, const uint8_t *key);

/* False if the hash failed. `out` may be the message. */
bool kln_hmac_of(const kln_hmac *hmac, uint8_t *out, const uint8_t *message, size_t len);

/* A kln_hash can only hash a whole message, so HMAC must hash its padded key again for each one.
 * A hash of this library can go on from a saved state instead. It is known by its callback,
 * kln_built_in_digest, and its context is this table. Firmware that brings its own hash thus links
 * none of ours. */
typedef struct {
    void (*digest)(uint8_t *out, const uint8_t *data, size_t len);
    void (*prepare)(uint8_t *prepared, const uint8_t *key);
    void (*mac)(uint8_t *out, const uint8_t *prepared, const uint8_t *message, size_t len);
} kln_built_in_hash;

bool kln_built_in_digest(void *context, uint8_t *out, const uint8_t *data, size_t len);

#endif
