#include "core/curve.h"

#include "core/bytes.h"

static bool goes_by(const kln_curve *curve, const char *name) {
    for (const char *alias = curve->aliases; *alias;) {
        if (kln_same_name(name, alias))
            return true;
        while (*alias++) {
        }
    }
    return false;
}

const kln_curve *kln_curve_by_name(const char *name) {
    for (size_t i = 0; name && i < kln_curve_count; i++)
        if (goes_by(&kln_curves[i], name))
            return &kln_curves[i];
    return NULL;
}

const kln_curve *kln_curve_at(size_t index) {
    return index < kln_curve_count && kln_curves[index].oid ? &kln_curves[index] : NULL;
}

const char *kln_curve_name(const kln_curve *curve) {
    return curve ? curve->name : NULL;
}

const char *kln_curve_nist_name(const kln_curve *curve) {
    return curve ? curve->nist : NULL;
}

const char *kln_curve_oid(const kln_curve *curve) {
    return curve ? curve->oid : NULL;
}

unsigned kln_curve_degree(const kln_curve *curve) {
    return curve ? curve->m : 0;
}

size_t kln_curve_field_bytes(const kln_curve *curve) {
    return curve ? curve->field_bytes : 0;
}

unsigned kln_curve_order_bits(const kln_curve *curve) {
    return curve ? curve->order_bits : 0;
}

size_t kln_curve_order_bytes(const kln_curve *curve) {
    return curve ? curve->order_bytes : 0;
}

const uint8_t *kln_curve_order(const kln_curve *curve) {
    return curve ? curve->order : NULL;
}

uint64_t kln_curve_cofactor(const kln_curve *curve) {
    return curve ? curve->cofactor : 0;
}

const uint8_t *kln_curve_a(const kln_curve *curve) {
    return curve ? curve->a : NULL;
}

const uint8_t *kln_curve_b(const kln_curve *curve) {
    return curve ? curve->b : NULL;
}

bool kln_curve_is_koblitz(const kln_curve *curve) {
    return curve && curve->family != KLN_FAMILY_RANDOM;
}

const kln_point *kln_curve_generator(const kln_curve *curve) {
    return curve ? &curve->generator : NULL;
}

bool kln_is_generator(const kln_curve *curve, const kln_point *p) {
    for (size_t i = 0; i < KLN_POINT_WORDS; i++)
        if (p->x[i] != curve->generator.x[i] || p->y[i] != curve->generator.y[i])
            return false;
    return true;
}

kln_status kln_point_set(const kln_curve *curve, kln_point *out, const uint8_t *x,
                         const uint8_t *y) {
    if (!curve || !out || !x || !y)
        return KLN_ERR_ARGUMENT;
    kln_point point; /* since `out` may lie over x or y */
    kln_words_from_bytes(point.x, KLN_POINT_WORDS, x, curve->field_bytes);
    kln_words_from_bytes(point.y, KLN_POINT_WORDS, y, curve->field_bytes);
    point.infinity = point.checked = 0;
    kln_copy(out, &point, sizeof point);
    kln_wipe(&point, sizeof point);
    return KLN_OK;
}

kln_status kln_point_get(const kln_curve *curve, uint8_t *x, uint8_t *y, const kln_point *point) {
    if (!curve || !point)
        return KLN_ERR_ARGUMENT;
    kln_point copy; /* since x or y may lie over the point */
    size_t len = curve->field_bytes, used = (len + 3) / 4 * sizeof *copy.x;
    kln_copy(copy.x, point->x, used);
    kln_copy(copy.y, point->y, used);
    if (x)
        kln_words_to_bytes(x, len, copy.x);
    if (y)
        kln_words_to_bytes(y, len, copy.y);
    kln_wipe(copy.x, used);
    kln_wipe(copy.y, used);
    return KLN_OK;
}
