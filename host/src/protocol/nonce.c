#include "nonce.h"

_Static_assert(sizeof((kln_nonces *)0)->v <= KLN_MAX_HMAC_MESSAGE_BYTES, "V and a seed fit HMAC");

/* V = HMAC(K, V). */
static void advance(kln_nonces *nonces) {
    nonces->failed |= !kln_hmac_of(&nonces->k, nonces->v, nonces->v, nonces->k.hash->size);
}

/* K = HMAC(K, V || separator || seed), and then a new V. The seed is in place already. */
static void rekey(kln_nonces *nonces, uint8_t separator, size_t seed_len) {
    const kln_hash *hash = nonces->k.hash;
    uint8_t key[KLN_MAX_HASH_BYTES];
    nonces->v[hash->size] = separator;
    nonces->failed |= !kln_hmac_of(&nonces->k, key, nonces->v, hash->size + 1 + seed_len);
    kln_hmac_set_key(&nonces->k, hash, key);
    kln_wipe(key, sizeof key);
    advance(nonces);
}

kln_status kln_nonces_start(kln_nonces *nonces, const kln_order *order, const kln_scalar *d,
                            const kln_scalar *e, const kln_hash *hash, const kln_random *random) {
    if (!hash->digest || !hash->size || hash->size > KLN_MAX_HASH_BYTES ||
        hash->block_size < hash->size || hash->block_size > KLN_MAX_HASH_BLOCK_BYTES)
        return KLN_ERR_HASH;
    nonces->failed = nonces->used = false;
    kln_hmac_set_key(&nonces->k, hash, NULL);
    for (size_t i = 0; i < KLN_MAX_HASH_BYTES; i++)
        nonces->v[i] = 1;

    uint8_t *seed = nonces->v + hash->size + 1;
    size_t len = 2 * order->bytes;
    kln_scalar_store(order, seed, d);
    kln_scalar_store(order, seed + order->bytes, e);
    if (random) {
        if (!random->fill(random->context, seed + len, KLN_NONCE_EXTRA_BYTES))
            return KLN_ERR_RANDOM;
        len += KLN_NONCE_EXTRA_BYTES;
    }
    rekey(nonces, 0, len);
    rekey(nonces, 1, len);
    return KLN_OK;
}

kln_status kln_nonces_next(kln_nonces *nonces, const kln_order *order, kln_scalar *out) {
    KLN_WIPED(kln_bytes) stream;
    size_t size = nonces->k.hash->size;
    for (int i = 0; i < KLN_MAX_CANDIDATES; i++) {
        if (nonces->used)
            rekey(nonces, 0, 0);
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
