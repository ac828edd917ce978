/* Key generation, validation and raw forms. */
#include "common.h"

static kln_status derive_public(kln_engine *engine, const kln_curve *curve, const kln_order *order,
                                kln_point *out, const kln_scalar *d) {
    KLN_TRY(kln_secret_multiple(engine, curve, order, out, d, NULL));
    kln_declassify(out, sizeof *out);
    return KLN_OK;
}

kln_status kln_keygen(kln_engine *engine, const kln_curve *curve, uint8_t *d, size_t *d_len,
                      kln_point *public_key, const kln_random *random) {
    if (!random || !random->fill)
        return KLN_ERR_ARGUMENT;
    const kln_order *order;
    KLN_WIPED(kln_scalar) key;
    KLN_TRY(kln_order_of(curve, &order));
    KLN_TRY(kln_check_room(d, d_len, order->bytes));
    KLN_TRY(kln_draw_key(order, &key, random));
    if (public_key)
        KLN_TRY(derive_public(engine, curve, order, public_key, &key));
    kln_scalar_store(order, d, &key);
    *d_len = order->bytes;
    return KLN_OK;
}

kln_status kln_public_key(kln_engine *engine, const kln_curve *curve, kln_point *out,
                          const uint8_t *d, size_t d_len) {
    const kln_order *order;
    KLN_WIPED(kln_scalar) key;
    KLN_TRY(kln_order_of(curve, &order));
    KLN_TRY(kln_load_key(order, &key, d, d_len));
    return derive_public(engine, curve, order, out, &key);
}

kln_status kln_private_key_check(const kln_curve *curve, const uint8_t *d, size_t d_len) {
    const kln_order *order;
    KLN_WIPED(kln_scalar) key;
    KLN_TRY(kln_order_of(curve, &order));
    return kln_load_key(order, &key, d, d_len);
}

kln_status kln_public_key_check(kln_engine *engine, const kln_curve *curve,
                                const kln_point *public_key) {
    return kln_point_check(engine, curve, public_key);
}

kln_status kln_key_pair_check(kln_engine *engine, const kln_curve *curve, const uint8_t *d,
                              size_t d_len, const kln_point *public_key) {
    kln_point derived;
    KLN_TRY(kln_point_check(engine, curve, public_key));
    KLN_TRY(kln_public_key(engine, curve, &derived, d, d_len));
    bool same = kln_equal(&derived, public_key, offsetof(kln_point, infinity));
    return same ? KLN_OK : KLN_ERR_KEY_MISMATCH;
}

static bool is_raw_form(const uint8_t *raw, size_t width, kln_byte_order order) {
    return raw && width && width <= KLN_MAX_FIELD_BYTES &&
           (order == KLN_BIG_ENDIAN || order == KLN_LITTLE_ENDIAN);
}

/* Copies a number to another width and byte order. False if it did not fit. */
static bool reshape(uint8_t *out, size_t out_len, kln_byte_order out_order, const uint8_t *in,
                    size_t in_len, kln_byte_order in_order) {
    uint8_t lost = 0;
    for (size_t i = 0; i < in_len || i < out_len; i++) {
        uint8_t byte = i >= in_len ? 0 : in[in_order == KLN_LITTLE_ENDIAN ? i : in_len - 1 - i];
        if (i < out_len)
            out[out_order == KLN_LITTLE_ENDIAN ? i : out_len - 1 - i] = byte;
        else
            lost |= byte;
    }
    return kln_reveal(!lost);
}

kln_status kln_private_key_from_raw(const kln_curve *curve, uint8_t *d, size_t *d_len,
                                    const uint8_t *raw, size_t width, kln_byte_order order) {
    if (!curve || !is_raw_form(raw, width, order))
        return KLN_ERR_ARGUMENT;
    size_t len = curve->order_bytes;
    KLN_WIPED(kln_bytes) key;
    KLN_TRY(kln_check_room(d, d_len, len));
    if (!reshape(key, len, KLN_BIG_ENDIAN, raw, width, order))
        return KLN_ERR_KEY;
    KLN_TRY(kln_private_key_check(curve, key, len));
    kln_copy(d, key, len);
    *d_len = len;
    return KLN_OK;
}

kln_status kln_private_key_to_raw(const kln_curve *curve, uint8_t *raw, size_t width,
                                  const uint8_t *d, size_t d_len, kln_byte_order order) {
    if (!is_raw_form(raw, width, order))
        return KLN_ERR_ARGUMENT;
    KLN_WIPED(kln_bytes) key;
    KLN_TRY(kln_private_key_check(curve, d, d_len));
    if (width < curve->order_bytes)
        return KLN_ERR_BUFFER;
    reshape(key, width, order, d, d_len, KLN_BIG_ENDIAN);
    kln_copy(raw, key, width);
    return KLN_OK;
}

kln_status kln_public_key_from_raw(const kln_curve *curve, kln_point *out, const uint8_t *raw,
                                   size_t width, kln_byte_order order) {
    if (!curve || !is_raw_form(raw, width, order))
        return KLN_ERR_ARGUMENT;
    size_t len = curve->field_bytes;
    uint8_t sec1[KLN_MAX_POINT_BYTES] = {4};
    if (!reshape(sec1 + 1, len, KLN_BIG_ENDIAN, raw, width, order) ||
        !reshape(sec1 + 1 + len, len, KLN_BIG_ENDIAN, raw + width, width, order))
        return KLN_ERR_RANGE;
    return kln_point_decode(curve, out, sec1, 1 + 2 * len);
}

kln_status kln_public_key_to_raw(const kln_curve *curve, uint8_t *raw, size_t width,
                                 const kln_point *public_key, kln_byte_order order) {
    if (!is_raw_form(raw, width, order))
        return KLN_ERR_ARGUMENT;
    uint8_t sec1[KLN_MAX_POINT_BYTES];
    size_t sec1_len = sizeof sec1;
    KLN_TRY(kln_point_encode(curve, sec1, &sec1_len, public_key, false));
    size_t len = curve->field_bytes;
    if (public_key->infinity)
        return KLN_ERR_INFINITY;
    if (width < len)
        return KLN_ERR_BUFFER;
    reshape(raw, width, order, sec1 + 1, len, KLN_BIG_ENDIAN);
    reshape(raw + width, width, order, sec1 + 1 + len, len, KLN_BIG_ENDIAN);
    return KLN_OK;
}
