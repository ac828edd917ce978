#include "nonce.h"

typedef uint8_t seed_bytes[1 + 2 * KLN_MAX_FIELD_BYTES + KLN_NONCE_EXTRA_BYTES];
KLN_DEFINE_WIPE(seed_bytes)

static void pad_key(const kln_nonces *nonces, uint8_t *block, uint8_t pad) {
    size_t size = nonces->hash->size, block_size = nonces->hash->block_size;
    for (size_t i = 0; i < size; i++)
        block[i] = nonces->k[i] ^ pad;
    for (size_t i = size; i < block_size; i++)
        block[i] = pad;
}

/* out = HMAC(K, V || suffix). */
static void hmac(kln_nonces *nonces, uint8_t *out, const uint8_t *suffix, size_t suffix_len) {
    const kln_hash *hash = nonces->hash;
    uint8_t input[KLN_MAX_HASH_BLOCK_BYTES + KLN_MAX_HASH_BYTES + sizeof(seed_bytes)];
    uint8_t inner[KLN_MAX_HASH_BYTES];
    size_t len = hash->block_size + hash->size;

    pad_key(nonces, input, 0x36);
    kln_copy(input + hash->block_size, nonces->v, hash->size);
    kln_copy(input + len, suffix, suffix_len);
    nonces->failed |= !hash->digest(hash->context, inner, input, len + suffix_len);

    pad_key(nonces, input, 0x5c);
    kln_copy(input + hash->block_size, inner, hash->size);
    nonces->failed |= !hash->digest(hash->context, out, input, len);

    kln_wipe(input, len + suffix_len);
    kln_wipe(inner, sizeof inner);
}

static void advance(kln_nonces *nonces) {
    hmac(nonces, nonces->v, nonces->v, 0);
}

static void rekey(kln_nonces *nonces, const uint8_t *seed, size_t len) {
    hmac(nonces, nonces->k, seed, len);
    advance(nonces);
}

kln_status kln_nonces_start(kln_nonces *nonces, const kln_order *order, const kln_scalar *d,
                            const kln_scalar *e, const kln_hash *hash, const kln_random *random) {
    if (!hash->digest || !hash->size || hash->size > KLN_MAX_HASH_BYTES ||
        hash->block_size < hash->size || hash->block_size > KLN_MAX_HASH_BLOCK_BYTES)
        return KLN_ERR_HASH;
    KLN_WIPED(seed_bytes) seed;
    size_t len = 1 + 2 * order->bytes;
    kln_scalar_store(order, seed + 1, d);
    kln_scalar_store(order, seed + 1 + order->bytes, e);
    if (random) {
        if (!random->fill(random->context, seed + len, KLN_NONCE_EXTRA_BYTES))
            return KLN_ERR_RANDOM;
        len += KLN_NONCE_EXTRA_BYTES;
    }
    *nonces = (kln_nonces){.hash = hash};
    for (size_t i = 0; i < hash->size; i++)
        nonces->v[i] = 1;
    for (seed[0] = 0; seed[0] < 2; seed[0]++)
        rekey(nonces, seed, len);
    return KLN_OK;
}

kln_status kln_nonces_next(kln_nonces *nonces, const kln_order *order, kln_scalar *out) {
    static const uint8_t zero = 0;
    KLN_WIPED(kln_bytes) stream;
    size_t size = nonces->hash->size;
    for (int i = 0; i < KLN_MAX_CANDIDATES; i++) {
        if (nonces->used)
            rekey(nonces, &zero, 1);
        nonces->used = true;
        for (size_t have = 0; have < order->bytes; have += size) {
            size_t missing = order->bytes - have;
            advance(nonces);
            kln_copy(stream + have, nonces->v, missing < size ? missing : size);
        }
        if (nonces->failed)
            break;
        kln_scalar_load_leftmost(out, stream, order->bytes, order->bits);
        if (kln_reveal(kln_scalar_is_key(order, out)))
            return KLN_OK;
    }
    return KLN_ERR_HASH;
}
