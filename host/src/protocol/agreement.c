/* ECDH and ECMQV. */
#include "common.h"

/* The engine refuses points outside the subgroup, so the cofactor can join the scalar modulo n. */
static void multiply_by_cofactor(const kln_curve *curve, const kln_order *order, kln_scalar *k) {
    kln_scalar cofactor = {{(kln_limb)curve->cofactor}};
    kln_scalar_mul(order, k, k, &cofactor);
}

kln_status kln_ecdh_scalar(const kln_curve *curve, const kln_order *order, kln_scalar *k,
                           const uint8_t *d, size_t d_len, unsigned flags) {
    KLN_TRY(kln_load_key(order, k, d, d_len));
    if (flags & KLN_ECDH_COFACTOR)
        multiply_by_cofactor(curve, order, k);
    return KLN_OK;
}

kln_status kln_ecdh(kln_engine *engine, const kln_curve *curve, uint8_t *secret, size_t *len,
                    const uint8_t *d, size_t d_len, const kln_point *peer, unsigned flags) {
    if (!peer || flags & ~(unsigned)(KLN_ECDH_COFACTOR | KLN_ECDH_WHOLE_POINT))
        return KLN_ERR_ARGUMENT;
    const kln_order *order;
    KLN_WIPED(kln_scalar) k;
    KLN_WIPED(kln_point) shared;
    KLN_TRY(kln_order_of(curve, &order));
    bool whole = flags & KLN_ECDH_WHOLE_POINT;
    size_t needed = (whole ? 2u : 1u) * curve->field_bytes;
    KLN_TRY(kln_check_room(secret, len, needed));
    KLN_TRY(kln_ecdh_scalar(curve, order, &k, d, d_len, flags));
    KLN_TRY(kln_secret_multiple(engine, curve, order, &shared, &k, peer));
    *len = needed;
    return kln_point_get(curve, secret, whole ? secret + curve->field_bytes : NULL, &shared);
}

/* MQV's associate value of a point: the low `half` bits of x, with a 1 above it. */
static void associate_value(const kln_curve *curve, size_t half, kln_scalar *out,
                            const kln_point *point) {
    kln_bytes x;
    size_t len = half / 8 + 1;
    uint8_t *top = x + curve->field_bytes - len, one = (uint8_t)(1u << half % 8);
    kln_point_get(curve, x, NULL, point);
    *top = (*top & (one - 1)) | one;
    kln_scalar_load(out, top, len);
}

kln_status kln_ecmqv(kln_engine *engine, const kln_curve *curve, uint8_t *secret, size_t *len,
                     const uint8_t *static_d, size_t static_len, const uint8_t *ephemeral_d,
                     size_t ephemeral_len, const kln_point *ephemeral_public,
                     const kln_point *peer_static, const kln_point *peer_ephemeral,
                     unsigned flags) {
    if (!peer_ephemeral || flags & ~(unsigned)KLN_ECMQV_HALF_FIELD)
        return KLN_ERR_ARGUMENT;
    const kln_order *order;
    kln_scalar weight;
    kln_point peer;
    KLN_WIPED(kln_scalar) k, ephemeral;
    KLN_WIPED(kln_point) shared;
    KLN_TRY(kln_order_of(curve, &order));
    KLN_TRY(kln_check_room(secret, len, curve->field_bytes));
    KLN_TRY(kln_load_key(order, &k, static_d, static_len));
    KLN_TRY(kln_load_key(order, &ephemeral, ephemeral_d, ephemeral_len));
    KLN_TRY(kln_point_check(engine, curve, ephemeral_public));

    size_t half = ((flags & KLN_ECMQV_HALF_FIELD ? curve->m : order->bits) + 1) / 2;
    associate_value(curve, half, &weight, ephemeral_public);
    kln_scalar_mul(order, &k, &k, &weight);
    kln_scalar_add(order, &k, &k, &ephemeral);
    multiply_by_cofactor(curve, order, &k);

    associate_value(curve, half, &weight, peer_ephemeral);
    KLN_TRY(kln_public_sum(engine, curve, order, &peer, &kln_scalar_one, peer_ephemeral, &weight,
                           peer_static));
    KLN_TRY(kln_secret_multiple(engine, curve, order, &shared, &k, &peer));
    *len = curve->field_bytes;
    return kln_point_get(curve, secret, NULL, &shared);
}
