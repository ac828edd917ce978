/* The public calls for field arithmetic. */
#include "core/bytes.h"
#include "software/field.h"

typedef enum { MUL, SQUARE, INVERT, TRACE, HALF_TRACE } operation;

static bool load(const kln_context *c, kln_fe *r, const uint8_t *bytes) {
    uint32_t words[KLN_POINT_WORDS];
    kln_words_from_bytes(words, KLN_POINT_WORDS, bytes, c->curve->field_bytes);
    kln_fe_load(c, r, words);
    return kln_fits_field(c->curve, words);
}

static kln_status apply(kln_engine *engine, const kln_curve *curve, uint8_t *out, const uint8_t *a,
                        const uint8_t *b, unsigned times, operation what) {
    kln_context context, *c = &context;
    kln_status status = out && a && b ? kln_context_init(c, engine, curve) : KLN_ERR_ARGUMENT;
    if (status)
        return status;
    if (what == HALF_TRACE && c->field->quadratic)
        return KLN_ERR_UNSUPPORTED;
    kln_fe value, factor;
    if (!load(c, &value, a) || !load(c, &factor, b))
        return KLN_ERR_RANGE;
    switch (what) {
    case MUL:
        kln_fe_mul(c, &value, &value, &factor);
        break;
    case SQUARE:
        kln_fe_multisquare(c, &value, &value, times % curve->m, KLN_SECRET);
        break;
    case INVERT:
        kln_fe_invert(c, &value, &value, KLN_SECRET);
        break;
    case TRACE:
        kln_fe_copy(&value, &kln_fe_zero);
        value.word[0] = kln_fe_trace(c, &factor);
        break;
    case HALF_TRACE:
        kln_fe_solve(c, &value, &value, KLN_SECRET);
        break;
    }
    uint32_t words[KLN_POINT_WORDS];
    kln_fe_store(c, words, &value);
    kln_words_to_bytes(out, curve->field_bytes, words);
    return KLN_OK;
}

kln_status kln_field_mul(kln_engine *engine, const kln_curve *curve, uint8_t *out, const uint8_t *a,
                         const uint8_t *b) {
    return apply(engine, curve, out, a, b, 0, MUL);
}

kln_status kln_field_square(kln_engine *engine, const kln_curve *curve, uint8_t *out,
                            const uint8_t *a, unsigned times) {
    return apply(engine, curve, out, a, a, times, SQUARE);
}

kln_status kln_field_invert(kln_engine *engine, const kln_curve *curve, uint8_t *out,
                            const uint8_t *a) {
    return apply(engine, curve, out, a, a, 0, INVERT);
}

kln_status kln_field_trace(kln_engine *engine, const kln_curve *curve, uint8_t *out,
                           const uint8_t *a) {
    return apply(engine, curve, out, a, a, 0, TRACE);
}

kln_status kln_field_half_trace(kln_engine *engine, const kln_curve *curve, uint8_t *out,
                                const uint8_t *a) {
    return apply(engine, curve, out, a, a, 0, HALF_TRACE);
}
