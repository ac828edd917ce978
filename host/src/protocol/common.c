#include "common.h"

bool kln_equal(const void *a, const void *b, size_t len) {
    uint32_t difference = 0;
    for (size_t i = 0; i < len; i++)
        difference |= ((const uint8_t *)a)[i] ^ ((const uint8_t *)b)[i];
    KLN_CONCEAL(difference, "r");
    return (difference - 1) >> 31;
}

kln_status kln_order_of(const kln_curve *curve, const kln_order **out) {
    if (!curve)
        return KLN_ERR_ARGUMENT;
    if (curve->family == KLN_FAMILY_KOBLITZ4)
        return KLN_ERR_UNSUPPORTED; /* no standard says how its coordinates become numbers */
    *out = &kln_orders[curve->index];
    return KLN_OK;
}

kln_status kln_check_room(const uint8_t *out, size_t *len, size_t needed) {
    if (!len)
        return KLN_ERR_ARGUMENT;
    if (*len < needed) {
        *len = needed;
        return KLN_ERR_BUFFER;
    }
    return out ? KLN_OK : KLN_ERR_ARGUMENT;
}

kln_status kln_load_residue(const kln_order *order, kln_scalar *out, const uint8_t *in,
                            size_t len) {
    if (!in)
        return KLN_ERR_ARGUMENT;
    if (len > KLN_MAX_FIELD_BYTES)
        return KLN_ERR_KEY;
    uint8_t padding = 0;
    for (; len > order->bytes; len--)
        padding |= *in++;
    kln_scalar_load(out, in, len);
    return kln_reveal(!padding & kln_scalar_is_reduced(order, out)) ? KLN_OK : KLN_ERR_KEY;
}

kln_status kln_load_key(const kln_order *order, kln_scalar *out, const uint8_t *in, size_t len) {
    KLN_TRY(kln_load_residue(order, out, in, len));
    return kln_reveal(kln_scalar_is_zero(order, out)) ? KLN_ERR_KEY : KLN_OK;
}

kln_status kln_draw_key(const kln_order *order, kln_scalar *out, const kln_random *random) {
    KLN_WIPED(kln_bytes) drawn;
    for (int i = 0; i < KLN_MAX_CANDIDATES; i++) {
        if (!random->fill(random->context, drawn, order->bytes))
            break;
        kln_scalar_load_leftmost(out, drawn, order->bytes, order->bits);
        if (kln_reveal(kln_scalar_is_key(order, out)))
            return KLN_OK;
    }
    return KLN_ERR_RANDOM;
}

kln_status kln_secret_multiple(kln_engine *engine, const kln_curve *curve, const kln_order *order,
                               kln_point *out, const kln_scalar *k, const kln_point *p) {
    KLN_WIPED(kln_bytes) bytes;
    kln_scalar_store(order, bytes, k);
    KLN_TRY(p ? kln_mul(engine, curve, out, bytes, order->bytes, p)
              : kln_mul_base(engine, curve, out, bytes, order->bytes));
    kln_declassify(&out->infinity, sizeof out->infinity);
    return out->infinity ? KLN_ERR_INFINITY : KLN_OK;
}

kln_status kln_public_sum(kln_engine *engine, const kln_curve *curve, const kln_order *order,
                          kln_point *out, const kln_scalar *u, const kln_point *p,
                          const kln_scalar *v, const kln_point *q) {
    size_t len = order->bytes;
    kln_bytes u_bytes, v_bytes;
    kln_scalar_store(order, u_bytes, u);
    kln_scalar_store(order, v_bytes, v);
    KLN_TRY(kln_double_mul_vartime(engine, curve, out, u_bytes, len, p, v_bytes, len, q));
    return out->infinity ? KLN_ERR_INFINITY : KLN_OK;
}
