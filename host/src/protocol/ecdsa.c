#include "nonce.h"

static void digest_to_number(const kln_order *order, kln_scalar *out, const uint8_t *digest,
                             size_t len) {
    kln_scalar_load_leftmost(out, digest, len, order->bits);
    kln_scalar_reduce(order, out, out);
}

static void x_to_number(const kln_curve *curve, const kln_order *order, kln_scalar *out,
                        const kln_point *point) {
    kln_bytes x;
    kln_point_get(curve, x, NULL, point);
    kln_scalar_load(out, x, curve->field_bytes);
    kln_scalar_reduce(order, out, out);
}

/* The nonce comes from `hash`, from `random`, or from both. */
static kln_status sign(kln_engine *engine, const kln_curve *curve, uint8_t *signature, size_t *len,
                       const uint8_t *d, size_t d_len, const uint8_t *digest, size_t digest_len,
                       const kln_hash *hash, const kln_random *random) {
    if (!digest || !digest_len)
        return KLN_ERR_ARGUMENT;
    kln_order order;
    kln_scalar e, r;
    KLN_WIPED(kln_scalar) key, k, s;
    KLN_WIPED(kln_point) commitment;
    KLN_WIPED(kln_nonces) nonces;
    KLN_TRY(kln_order_of(curve, &order));
    KLN_TRY(kln_check_room(signature, len, 2 * order.bytes));
    KLN_TRY(kln_load_key(&order, &key, d, d_len));
    digest_to_number(&order, &e, digest, digest_len);
    if (hash)
        KLN_TRY(kln_nonces_start(&nonces, &order, &key, &e, hash, random));

    for (int i = 0; i < KLN_MAX_CANDIDATES; i++) {
        KLN_TRY(hash ? kln_nonces_next(&nonces, &order, &k) : kln_draw_key(&order, &k, random));
        KLN_TRY(kln_secret_multiple(engine, curve, &order, &commitment, &k, NULL));
        x_to_number(curve, &order, &r, &commitment);

        /* s = (e + rd) / k */
        kln_scalar_mul(&order, &s, &r, &key);
        kln_scalar_add(&order, &s, &s, &e);
        kln_scalar_invert(&order, &k, &k);
        kln_scalar_mul(&order, &s, &s, &k);

        if (kln_reveal(kln_scalar_is_zero(&order, &r)) ||
            kln_reveal(kln_scalar_is_zero(&order, &s)))
            continue;
        kln_scalar_store(&order, signature, &r);
        kln_scalar_store(&order, signature + order.bytes, &s);
        *len = 2 * order.bytes;
        kln_declassify(signature, *len);
        return KLN_OK;
    }
    return hash ? KLN_ERR_HASH : KLN_ERR_RANDOM;
}

kln_status kln_ecdsa_sign(kln_engine *engine, const kln_curve *curve, uint8_t *signature,
                          size_t *len, const uint8_t *d, size_t d_len, const uint8_t *digest,
                          size_t digest_len, const kln_hash *hash) {
    if (!hash)
        return KLN_ERR_HASH; /* as from kln_system_hash, for a name that it does not know */
    return sign(engine, curve, signature, len, d, d_len, digest, digest_len, hash, NULL);
}

kln_status kln_ecdsa_sign_randomized(kln_engine *engine, const kln_curve *curve, uint8_t *signature,
                                     size_t *len, const uint8_t *d, size_t d_len,
                                     const uint8_t *digest, size_t digest_len, const kln_hash *hash,
                                     const kln_random *random) {
    if (!random || !random->fill)
        return KLN_ERR_ARGUMENT;
    return sign(engine, curve, signature, len, d, d_len, digest, digest_len, hash, random);
}

kln_status kln_ecdsa_verify(kln_engine *engine, const kln_curve *curve, const uint8_t *signature,
                            size_t len, const kln_point *public_key, const uint8_t *digest,
                            size_t digest_len) {
    if (!signature || !public_key || !digest || !digest_len)
        return KLN_ERR_ARGUMENT;
    if (public_key->infinity)
        return KLN_ERR_INFINITY;
    kln_order order;
    kln_scalar r, s, u, v;
    kln_point commitment;
    KLN_TRY(kln_order_of(curve, &order));
    if ((len != 2 * order.bytes && len != 2u * curve->field_bytes) ||
        kln_load_key(&order, &r, signature, len / 2) ||
        kln_load_key(&order, &s, signature + len / 2, len / 2))
        return KLN_ERR_SIGNATURE_FORMAT;

    /* The commitment is (e/s)G + (r/s)Q. */
    digest_to_number(&order, &u, digest, digest_len);
    kln_scalar_invert(&order, &s, &s);
    kln_scalar_mul(&order, &u, &u, &s);
    kln_scalar_mul(&order, &v, &r, &s);
    kln_status status =
        kln_public_sum(engine, curve, &order, &commitment, &u, &curve->generator, &v, public_key);
    if (status)
        return status == KLN_ERR_INFINITY ? KLN_ERR_SIGNATURE : status;

    x_to_number(curve, &order, &v, &commitment);
    for (size_t i = 0; i < order.limbs; i++)
        if (v.limb[i] != r.limb[i])
            return KLN_ERR_SIGNATURE;
    return KLN_OK;
}
