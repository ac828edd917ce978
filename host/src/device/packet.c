/* Packing requests and unpacking results. docs/integrating/stream.md has the format. */
#include "packet.h"

#include "core/bytes.h"
#include "core/curve.h"

size_t kln_packet_mul_words(const kln_curve *curve) {
    return curve ? 1 + 4 * words_of(curve) : 0;
}

size_t kln_packet_double_mul_words(const kln_curve *curve) {
    return curve ? 1 + 6 * words_of(curve) : 0;
}

size_t kln_packet_result_words(const kln_curve *curve) {
    return curve ? 2 * words_of(curve) + WORDS_AFTER_THE_POINT : 0;
}

/* ---- Requests ---- */

static uint32_t *put_point(uint32_t *at, size_t size, const kln_point *p) {
    kln_copy(at, p->x, size * sizeof *at);
    kln_copy(at + size, p->y, size * sizeof *at);
    return at + 2 * size;
}

static uint32_t *put_number(uint32_t *at, size_t size, const uint8_t *bytes, size_t len) {
    kln_words_from_bytes(at, size, bytes, len);
    return at + size;
}

size_t kln_packet_write(uint32_t *words, const kln_job *job, uint32_t command, const uint8_t *blind,
                        size_t blind_len, uint8_t tag, bool more) {
    size_t size = words_of(job->curve);
    uint32_t *at = put_point(words + 1, size, job->p);
    if (job->q)
        at = put_point(at, size, job->q);
    if (command == KLN_COMMAND_REGULAR)
        at = put_number(put_number(at, size, blind, blind_len), size, job->u, job->u_len);
    if (command == KLN_COMMAND_DOUBLE_MUL)
        at = put_number(put_number(at, size, job->u, job->u_len), size, job->v, job->v_len);
    uint32_t count = (uint32_t)(at - words);
    words[0] = command << KLN__HEADER__COMMAND_bp | (count - 1) << KLN__HEADER__LENGTH_bp |
               (uint32_t)more << KLN__HEADER__MORE_bp | KLN_REQUEST_MARK << KLN__HEADER__MARK_bp |
               (uint32_t)tag << KLN__HEADER__TAG_bp;
    return count;
}

/* By way of a draft, since `words` may lie over an input. */
static void pack(uint32_t *words, const kln_job *job, uint32_t command, const uint8_t *blind,
                 size_t blind_len, uint8_t tag, bool more) {
    uint32_t draft[KLN_MAX_PACKET_WORDS];
    size_t size =
        kln_packet_write(draft, job, command, blind, blind_len, tag, more) * sizeof *draft;
    kln_copy(words, draft, size);
    kln_wipe(draft, size);
}

static kln_status check_term(const kln_curve *curve, const uint8_t *k, size_t k_len,
                             const kln_point *p) {
    if (!curve || !p || (k_len && !k))
        return KLN_ERR_ARGUMENT;
    if (k_len > curve->field_bytes)
        return KLN_ERR_SCALAR_LENGTH;
    if (p->infinity)
        return KLN_ERR_INFINITY;
    return kln_point_fits(p, words_of(curve)) ? KLN_OK : KLN_ERR_RANGE;
}

kln_status kln_packet_pack_mul(const kln_curve *curve, uint32_t *words, const uint8_t *k,
                               size_t k_len, const kln_point *p, const kln_random *blinding,
                               uint8_t tag, bool more) {
    kln_status status = words ? check_term(curve, k, k_len, p) : KLN_ERR_ARGUMENT;
    if (status)
        return status;
    uint8_t blind[KLN_MAX_FIELD_BYTES];
    size_t blind_len = blinding ? curve->field_bytes : 0;
    if (blinding)
        status = kln_draw_blinding(curve, blind, blinding);
    kln_job job = {KLN_OP_MUL, curve, NULL, k, NULL, k_len, 0, p, NULL};
    if (!status)
        pack(words, &job, KLN_COMMAND_REGULAR, blind, blind_len, tag, more);
    kln_wipe(blind, blind_len);
    return status;
}

kln_status kln_packet_pack_double_mul(const kln_curve *curve, uint32_t *words, const uint8_t *u,
                                      size_t u_len, const kln_point *p, const uint8_t *v,
                                      size_t v_len, const kln_point *q, uint8_t tag, bool more) {
    kln_status status = words ? check_term(curve, u, u_len, p) : KLN_ERR_ARGUMENT;
    if (!status)
        status = check_term(curve, v, v_len, q);
    kln_job job = {KLN_OP_DOUBLE_MUL, curve, NULL, u, v, u_len, v_len, p, q};
    if (!status)
        pack(words, &job, KLN_COMMAND_DOUBLE_MUL, NULL, 0, tag, more);
    return status;
}

/* ---- Results ---- */

static kln_status outcome_of_trailer(uint32_t trailer, uint8_t tag) {
    if (FIELD(trailer, TRAILER__MARK) != KLN_RESULT_MARK)
        return KLN_ERR_DEVICE;
    uint32_t error = FIELD(trailer, TRAILER__ERROR);
    switch (error) { /* these three come without a tag */
    case KLN_ERROR_ABORTED:
        return KLN_ERR_ABORTED;
    case KLN_ERROR_COMMAND:
        return KLN_ERR_UNSUPPORTED;
    case KLN_ERROR_HEADER:
        return KLN_ERR_PACKET;
    }
    if (FIELD(trailer, TRAILER__TAG) != tag)
        return KLN_ERR_DEVICE;
    switch (error) {
    case KLN_ERROR_NONE:
        return KLN_OK;
    case KLN_ERROR_RANGE:
        return KLN_ERR_RANGE;
    case KLN_ERROR_OFF_CURVE:
        return KLN_ERR_OFF_CURVE;
    case KLN_ERROR_SUBGROUP:
        return KLN_ERR_SUBGROUP;
    case KLN_ERROR_FAULT:
        return KLN_ERR_FAULT;
    case KLN_ERROR_SHORT:
    case KLN_ERROR_LONG:
        return KLN_ERR_PACKET;
    default:
        return KLN_ERR_DEVICE;
    }
}

kln_status kln_packet_read(size_t size, kln_point *out, kln_timing *timing, const uint32_t *words,
                           uint8_t tag) {
    const uint32_t *record = words + 2 * size;
    kln_status status = outcome_of_trailer(record[TRAILER], tag);
    if (status)
        return status;
    kln_wipe(out, sizeof *out);
    kln_copy(out->x, words, size * sizeof *words);
    kln_copy(out->y, words + size, size * sizeof *words);
    out->infinity = FIELD(record[TRAILER], TRAILER__INFINITY);
    if (timing) {
        timing->engine_cycles = record[ENGINE_CYCLES];
        timing->latency_cycles = record[FINISHED_AT] - record[SUBMITTED_AT];
        timing->finished_at = record[FINISHED_AT];
    }
    return KLN_OK;
}

kln_status kln_packet_unpack(const kln_curve *curve, kln_point *out, kln_timing *timing,
                             const uint32_t *words, uint8_t tag) {
    if (!curve || !out || !words)
        return KLN_ERR_ARGUMENT;
    uint32_t copy[2 * KLN_POINT_WORDS + WORDS_AFTER_THE_POINT]; /* an output may lie over `words` */
    size_t size = kln_packet_result_words(curve) * sizeof *copy;
    kln_copy(copy, words, size);
    kln_status status = kln_packet_read(words_of(curve), out, timing, copy, tag);
    kln_wipe(copy, size);
    return status;
}
