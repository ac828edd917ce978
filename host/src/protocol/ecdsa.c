#include "nonce.h"
#include "options/key_unit.h"

/* A library may be built without the driver. */
#pragma weak kln_core_verifies
#pragma weak kln_core_verify

void kln_digest_to_number(const kln_order *order, kln_scalar *e, const uint8_t *digest,
                          size_t len) {
    kln_scalar_load_leftmost(e, digest, len, order->bits);
    kln_scalar_reduce_once(order, e);
}

static void x_to_number(const kln_curve *curve, const kln_order *order, kln_scalar *out,
                        const kln_point *point) {
    kln_bytes x;
    kln_words_to_bytes(x, curve->field_bytes, point->x);
    kln_scalar_load(out, x, curve->field_bytes);
    /* The curve has about 2^m points, so x is below (cofactor + 1)n. */
    if (curve->cofactor > 4)
        kln_scalar_reduce(order, out, out);
    else
        for (unsigned i = 0; i < curve->cofactor; i++)
            kln_scalar_reduce_once(order, out);
}

/* kP for 0 < k < n and a point of the engine's own. Only a fault makes it refuse that point, or
 * arrive at infinity. */
static kln_status sure_multiple(kln_engine *engine, const kln_curve *curve, const kln_order *order,
                                kln_point *out, const kln_scalar *k, const kln_point *p) {
    kln_status status = kln_secret_multiple(engine, curve, order, out, k, p);
    return status >= KLN_ERR_RANGE && status <= KLN_ERR_INFINITY ? KLN_ERR_FAULT : status;
}

/* A flipped bit in a device can make the commitment R a valid point other than kG. Two signatures
 * with one k and different r give the key away, and RFC 6979 repeats k. Asking for kG twice would
 * miss a bit that is stuck, so the device multiplies R by 1/k, an unrelated number, and must arrive
 * at G. A device that echoes its input or repeats its last answer would get there from R = G, which
 * is therefore refused unless k = 1. */
static kln_status check_commitment(kln_engine *engine, const kln_curve *curve,
                                   const kln_order *order, const kln_point *commitment,
                                   const kln_scalar *inverse) {
    KLN_WIPED(kln_point) back;
    KLN_TRY(sure_multiple(engine, curve, order, &back, inverse, commitment));
    const size_t coordinates = offsetof(kln_point, infinity);
    bool arrived = kln_equal(&back, &curve->generator, coordinates);
    bool stood_still = kln_equal(commitment, &curve->generator, coordinates);
    bool one = kln_equal(inverse, &kln_scalar_one, order->limbs * sizeof(kln_limb));
    return kln_reveal(arrived & (stood_still == one)) ? KLN_OK : KLN_ERR_FAULT;
}

/* The nonce comes from `hash`, from `random`, or from both. */
static kln_status sign(kln_engine *engine, const kln_curve *curve, uint8_t *signature, size_t *len,
                       const uint8_t *d, size_t d_len, const uint8_t *digest, size_t digest_len,
                       const kln_hash *hash, const kln_random *random) {
    if (!digest || !digest_len)
        return KLN_ERR_ARGUMENT;
    const kln_order *order;
    kln_scalar e, r;
    KLN_WIPED(kln_scalar) key, k, s;
    KLN_WIPED(kln_point) commitment;
    KLN_WIPED(kln_nonces) nonces;
    KLN_TRY(kln_order_of(curve, &order));
    KLN_TRY(kln_check_room(signature, len, 2 * order->bytes));
    KLN_TRY(kln_load_key(order, &key, d, d_len));
    kln_digest_to_number(order, &e, digest, digest_len);
    if (hash)
        KLN_TRY(kln_nonces_start(&nonces, order, &key, &e, hash, random));

    for (int i = 0; i < KLN_MAX_CANDIDATES; i++) {
        KLN_TRY(hash ? kln_nonces_next(&nonces, order, &k) : kln_draw_key(order, &k, random));
        KLN_TRY(sure_multiple(engine, curve, order, &commitment, &k, NULL));
        x_to_number(curve, order, &r, &commitment);

        /* s = (e + rd) / k */
        kln_scalar_mul(order, &s, &r, &key);
        kln_scalar_add(order, &s, &s, &e);
        if (kln_is_device(engine)) {
            kln_scalar_invert(order, &k, &k);
            KLN_TRY(check_commitment(engine, curve, order, &commitment, &k));
            kln_scalar_mul(order, &s, &s, &k);
        } else {
            kln_scalar_divide(order, &s, &s, &k);
        }

        if (kln_reveal(kln_scalar_is_zero(order, &r)) || kln_reveal(kln_scalar_is_zero(order, &s)))
            continue;
        kln_scalar_store(order, signature, &r);
        kln_scalar_store(order, signature + order->bytes, &s);
        *len = 2 * order->bytes;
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

kln_status kln_load_signature(const kln_curve *curve, const kln_order *order, kln_scalar *r,
                              kln_scalar *s, const uint8_t *signature, size_t len) {
    if ((len != 2 * order->bytes && len != 2u * curve->field_bytes) ||
        kln_load_key(order, r, signature, len / 2) ||
        kln_load_key(order, s, signature + len / 2, len / 2))
        return KLN_ERR_SIGNATURE_FORMAT;
    return KLN_OK;
}

kln_status kln_signature_weights(const kln_curve *curve, const kln_order *order, kln_scalar *r,
                                 kln_scalar *u, kln_scalar *v, const uint8_t *signature, size_t len,
                                 const uint8_t *digest, size_t digest_len) {
    KLN_TRY(kln_load_signature(curve, order, r, v, signature, len));
    kln_digest_to_number(order, u, digest, digest_len);
    kln_scalar_invert(order, v, v);
    kln_scalar_mul(order, u, u, v);
    kln_scalar_mul(order, v, r, v);
    return KLN_OK;
}

kln_status kln_commitment_matches(const kln_curve *curve, const kln_order *order,
                                  const kln_point *commitment, const kln_scalar *r) {
    kln_scalar x;
    x_to_number(curve, order, &x, commitment); /* 0 at infinity, which no r is */
    return kln_equal(&x, r, order->limbs * sizeof(kln_limb)) ? KLN_OK : KLN_ERR_SIGNATURE;
}

kln_status kln_ecdsa_verify(kln_engine *engine, const kln_curve *curve, const uint8_t *signature,
                            size_t len, const kln_point *public_key, const uint8_t *digest,
                            size_t digest_len) {
    if (!signature || !public_key || !digest || !digest_len)
        return KLN_ERR_ARGUMENT;
    if (public_key->infinity)
        return KLN_ERR_INFINITY;
    const kln_order *order;
    kln_scalar r, u, v;
    kln_point commitment;
    KLN_TRY(kln_order_of(curve, &order));
    if (kln_core_verifies && kln_core_verifies(engine, curve))
        return kln_core_verify(engine, curve, signature, len, public_key, digest, digest_len);
    KLN_TRY(kln_signature_weights(curve, order, &r, &u, &v, signature, len, digest, digest_len));
    kln_status status =
        kln_public_sum(engine, curve, order, &commitment, &u, &curve->generator, &v, public_key);
    if (status)
        return status == KLN_ERR_INFINITY ? KLN_ERR_SIGNATURE : status;
    return kln_commitment_matches(curve, order, &commitment, &r);
}
