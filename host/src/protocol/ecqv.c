/* The subject's side of ECQV implicit certificates (SEC 4). */
#include "common.h"

/* One bit fewer than ECDSA takes, so the number is below n as it stands. */
static void hash_to_number(const kln_order *order, kln_scalar *out, const uint8_t *digest,
                           size_t len) {
    kln_scalar_load_leftmost(out, digest, len, order->bits - 1);
}

kln_status kln_ecqv_public_key(kln_engine *engine, const kln_curve *curve, kln_point *out,
                               const kln_point *reconstruction, const kln_point *issuer,
                               const uint8_t *digest, size_t digest_len) {
    if (!out || !digest || !digest_len)
        return KLN_ERR_ARGUMENT;
    const kln_order *order;
    kln_scalar e;
    kln_point key;
    KLN_TRY(kln_order_of(curve, &order));
    hash_to_number(order, &e, digest, digest_len);
    KLN_TRY(
        kln_public_sum(engine, curve, order, &key, &kln_scalar_one, issuer, &e, reconstruction));
    kln_copy(out, &key, sizeof key);
    return KLN_OK;
}

kln_status kln_ecqv_private_key(const kln_curve *curve, uint8_t *d, size_t *d_len,
                                const uint8_t *request_d, size_t request_len,
                                const uint8_t *contribution, size_t contribution_len,
                                const uint8_t *digest, size_t digest_len) {
    if (!digest || !digest_len)
        return KLN_ERR_ARGUMENT;
    const kln_order *order;
    kln_scalar e;
    KLN_WIPED(kln_scalar) key, addend;
    KLN_TRY(kln_order_of(curve, &order));
    KLN_TRY(kln_check_room(d, d_len, order->bytes));
    KLN_TRY(kln_load_key(order, &key, request_d, request_len));
    KLN_TRY(kln_load_residue(order, &addend, contribution, contribution_len));
    hash_to_number(order, &e, digest, digest_len);
    kln_scalar_mul(order, &key, &key, &e);
    kln_scalar_add(order, &key, &key, &addend);
    if (kln_reveal(kln_scalar_is_zero(order, &key)))
        return KLN_ERR_KEY;
    kln_scalar_store(order, d, &key);
    *d_len = order->bytes;
    return KLN_OK;
}
