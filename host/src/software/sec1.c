/* Points as octet strings: SEC 1, sections 2.3.3 and 2.3.4, and the hybrid form of X9.62. */
#include "core/bytes.h"
#include "core/secret.h"
#include "software/point.h"

enum { FORM_INFINITY = 0, FORM_COMPRESSED = 2, FORM_UNCOMPRESSED = 4, FORM_HYBRID = 6 };

/* Checks the point, and finds its compression bit without the software's arithmetic: of the two
 * points with this x, the engine gives the one whose bit is 0. */
static kln_status check_and_compress(kln_engine *engine, const kln_curve *curve, bool *y_bit,
                                     const kln_point *point) {
    uint8_t x[KLN_MAX_FIELD_BYTES];
    kln_point even;
    kln_words_to_bytes(x, curve->field_bytes, point->x);
    kln_status status = kln_point_decompress(engine, curve, &even, x, false);
    uint32_t not_even = 0, not_odd = 0;
    for (size_t i = 0; !status && i < KLN_POINT_WORDS; i++) {
        not_even |= (point->x[i] ^ even.x[i]) | (point->y[i] ^ even.y[i]);
        not_odd |= (point->x[i] ^ even.x[i]) | (point->y[i] ^ even.y[i] ^ even.x[i]);
    }
    *y_bit = not_even;
    if (!status && !(not_even && not_odd))
        return KLN_OK;
    /* The full check names what is wrong with the point. If nothing is, the engine has failed. */
    kln_status reason = status >= KLN_ERR_METHOD ? status : kln_point_check(engine, curve, point);
    return reason ? reason : KLN_ERR_FAULT;
}

kln_status kln_point_decode_on(kln_engine *engine, const kln_curve *curve, kln_point *out,
                               const uint8_t *sec1, size_t len) {
    if (!engine || !curve || !out || (len && !sec1))
        return KLN_ERR_ARGUMENT;
    if (len == 0)
        return KLN_ERR_POINT_LENGTH;
    if (sec1[0] == FORM_INFINITY)
        return len == 1 ? KLN_ERR_INFINITY : KLN_ERR_POINT_FORMAT;

    size_t width = curve->field_bytes;
    unsigned form = sec1[0] & ~1u;
    bool y_bit = sec1[0] & 1;
    if (form != FORM_COMPRESSED && form != FORM_HYBRID && sec1[0] != FORM_UNCOMPRESSED)
        return KLN_ERR_POINT_FORMAT;
    if (len != 1 + (form == FORM_COMPRESSED ? width : 2 * width))
        return KLN_ERR_POINT_LENGTH;
    if (form == FORM_COMPRESSED)
        return kln_point_decompress(engine, curve, out, sec1 + 1, y_bit);

    kln_point point;
    kln_point_set(curve, &point, sec1 + 1, sec1 + 1 + width);
    bool true_bit = y_bit;
    kln_status status = form == FORM_HYBRID ? check_and_compress(engine, curve, &true_bit, &point)
                                            : kln_point_check(engine, curve, &point);
    if (status)
        return status;
    if (true_bit != y_bit)
        return KLN_ERR_POINT_FORMAT;
    kln_vouch_for(curve, &point);
    kln_copy(out, &point, sizeof point);
    return KLN_OK;
}

kln_status kln_point_decode(const kln_curve *curve, kln_point *out, const uint8_t *sec1,
                            size_t len) {
    return kln_point_decode_on(kln_software(), curve, out, sec1, len);
}

static kln_status write_point(const kln_curve *curve, uint8_t *out, size_t *len,
                              const kln_point *point, bool compressed, unsigned y_bit) {
    if (!len || (*len && !out))
        return KLN_ERR_ARGUMENT;
    /* The length of the encoding gives this away in any case. */
    uint32_t infinity = point->infinity;
    kln_declassify(&infinity, sizeof infinity);
    size_t width = curve->field_bytes, room = *len;
    *len = infinity ? 1 : 1 + (compressed ? width : 2 * width);
    if (room < *len)
        return KLN_ERR_BUFFER;
    /* `out` may lie over the point, so the form is written last. */
    if (!infinity)
        kln_point_get(curve, out + 1, compressed ? NULL : out + 1 + width, point);
    out[0] = infinity ? FORM_INFINITY : compressed ? FORM_COMPRESSED | y_bit : FORM_UNCOMPRESSED;
    return KLN_OK;
}

kln_status kln_point_encode(const kln_curve *curve, uint8_t *out, size_t *len,
                            const kln_point *point, bool compressed) {
    if (!curve || !point)
        return KLN_ERR_ARGUMENT;
    if (!kln_fits_field(curve, point->x) || !kln_fits_field(curve, point->y))
        return KLN_ERR_RANGE;
    kln_context context;
    kln_context_default(&context, curve);
    unsigned y_bit = compressed ? kln_compression_bit(&context, point) : 0;
    return write_point(curve, out, len, point, compressed, y_bit);
}

kln_status kln_point_encode_on(kln_engine *engine, const kln_curve *curve, uint8_t *out,
                               size_t *len, const kln_point *point, bool compressed) {
    if (!engine || !curve || !point)
        return KLN_ERR_ARGUMENT;
    bool y_bit = false;
    kln_status status = point->infinity ? KLN_OK
                        : compressed    ? check_and_compress(engine, curve, &y_bit, point)
                                        : kln_point_check(engine, curve, point);
    return status ? status : write_point(curve, out, len, point, compressed, y_bit);
}
