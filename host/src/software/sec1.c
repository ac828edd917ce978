/* Points as octet strings: SEC 1, sections 2.3.3 and 2.3.4, and the hybrid form of X9.62. */
#include "core/bytes.h"
#include "core/secret.h"
#include "software/point.h"

enum { FORM_INFINITY = 0, FORM_COMPRESSED = 2, FORM_UNCOMPRESSED = 4, FORM_HYBRID = 6 };

static unsigned compression_bit(const kln_curve *curve, const kln_point *point) {
    kln_context context;
    kln_context_default(&context, curve);
    return kln_compression_bit(&context, point);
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
    kln_status status = kln_point_check(engine, curve, &point);
    if (status)
        return status;
    if (form == FORM_HYBRID && compression_bit(curve, &point) != y_bit)
        return KLN_ERR_POINT_FORMAT;
    kln_vouch_for(curve, &point);
    kln_copy(out, &point, sizeof point);
    return KLN_OK;
}

kln_status kln_point_decode(const kln_curve *curve, kln_point *out, const uint8_t *sec1,
                            size_t len) {
    return kln_point_decode_on(kln_software(), curve, out, sec1, len);
}

kln_status kln_point_encode(const kln_curve *curve, uint8_t *out, size_t *len,
                            const kln_point *point, bool compressed) {
    if (!curve || !len || !point || (*len && !out))
        return KLN_ERR_ARGUMENT;
    if (!kln_fits_field(curve, point->x) || !kln_fits_field(curve, point->y))
        return KLN_ERR_RANGE;
    /* The length of the encoding gives this away in any case. */
    uint32_t infinity = point->infinity;
    kln_declassify(&infinity, sizeof infinity);
    size_t width = curve->field_bytes, room = *len;
    *len = infinity ? 1 : 1 + (compressed ? width : 2 * width);
    if (room < *len)
        return KLN_ERR_BUFFER;
    if (infinity) {
        out[0] = FORM_INFINITY;
        return KLN_OK;
    }
    /* `out` may lie over the point, so the form is written last. */
    unsigned form =
        compressed ? FORM_COMPRESSED | compression_bit(curve, point) : FORM_UNCOMPRESSED;
    kln_point_get(curve, out + 1, compressed ? NULL : out + 1 + width, point);
    out[0] = (uint8_t)form;
    return KLN_OK;
}
