#include "hmac.h"

bool kln_built_in_digest(void *context, uint8_t *out, const uint8_t *data, size_t len) {
    ((const kln_built_in_hash *)context)->digest(out, data, len);
    return true;
}

static const kln_built_in_hash *built_in(const kln_hash *hash) {
    return hash->digest == kln_built_in_digest ? hash->context : NULL;
}

void kln_hmac_set_key(kln_hmac *hmac, const kln_hash *hash, const uint8_t *key) {
    hmac->hash = hash;
    if (built_in(hash))
        built_in(hash)->prepare(hmac->key, key);
    else if (key)
        kln_copy(hmac->key, key, hash->size);
    else
        kln_wipe(hmac->key, hash->size);
}

/* out = H((key xor pad) || message). */
static bool hash_after_key(const kln_hmac *hmac, uint8_t pad, uint8_t *out, const uint8_t *message,
                           size_t len) {
    const kln_hash *hash = hmac->hash;
    uint8_t input[KLN_MAX_HASH_BLOCK_BYTES + KLN_MAX_HMAC_MESSAGE_BYTES];
    for (size_t i = 0; i < hash->block_size; i++)
        input[i] = i < hash->size ? hmac->key[i] ^ pad : pad;
    kln_copy(input + hash->block_size, message, len);
    bool done = hash->digest(hash->context, out, input, hash->block_size + len);
    kln_wipe(input, hash->block_size + len);
    return done;
}

bool kln_hmac_of(const kln_hmac *hmac, uint8_t *out, const uint8_t *message, size_t len) {
    if (built_in(hmac->hash)) {
        built_in(hmac->hash)->mac(out, hmac->key, message, len);
        return true;
    }
    return hash_after_key(hmac, KLN_INNER_PAD, out, message, len) &&
           hash_after_key(hmac, KLN_OUTER_PAD, out, out, hmac->hash->size);
}
