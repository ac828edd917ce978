/* ECDSA verification on a core: by its own command, and in a form that keeps the queue full. */
#include <kleinian/batch.h>

#include "device/driver.h"
#include "device/turns.h"
#include "key_unit.h"

size_t kln_leftmost_bits(const kln_curve *curve, kln_bytes e, const uint8_t *digest, size_t len) {
    unsigned shift = 0, previous = 0;
    if (len >= curve->order_bytes) {
        len = curve->order_bytes;
        shift = 8 * (unsigned)len - curve->order_bits;
    }
    for (size_t i = 0; i < len; previous = digest[i++])
        e[i] = (uint8_t)((previous << 8 | digest[i]) >> shift);
    return len;
}

bool kln_core_verifies(kln_engine *engine, const kln_curve *curve) {
    const kln_device *device = kln_device_of(engine);
    return device && kln_has_command(device, KLN_COMMAND_VERIFY) &&
           !engine->ops->accepts(engine, curve);
}

typedef struct verification {
    kln_job job;
    kln_point numbers; /* r as x, and s as y */
    kln_bytes e;
} verification;

/* The core checks that r and s lie between 0 and n; here they need only fit its rows. */
static kln_status read_numbers(const kln_curve *curve, kln_point *out, const uint8_t *signature,
                               size_t len) {
    if (len != 2u * curve->order_bytes && len != 2u * curve->field_bytes)
        return KLN_ERR_SIGNATURE_FORMAT;
    const size_t width = len / 2;
    if (width == curve->field_bytes && (signature[0] | signature[width]) >> curve->m % 8)
        return KLN_ERR_SIGNATURE_FORMAT;
    kln_words_from_bytes(out->x, KLN_POINT_WORDS, signature, width);
    kln_words_from_bytes(out->y, KLN_POINT_WORDS, signature + width, width);
    return KLN_OK;
}

static kln_status prepare(verification *out, const kln_curve *curve, const uint8_t *signature,
                          size_t len, const kln_point *public_key, const uint8_t *digest,
                          size_t digest_len) {
    static const kln_method method = {NULL, 0, KLN_COMMAND_VERIFY};
    if (public_key->infinity)
        return KLN_ERR_INFINITY;
    size_t e_len = kln_leftmost_bits(curve, out->e, digest, digest_len);
    out->job = (kln_job){KLN_OP_COMMAND, curve, &method,    out->e,       NULL,
                         e_len,          0,     public_key, &out->numbers};
    return read_numbers(curve, &out->numbers, signature, len);
}

/* The core answers a right signature with its r, so that no other result can pass for a verdict. */
static kln_status confirm(const kln_point *answer, const kln_point *numbers) {
    uint32_t difference = answer->infinity;
    for (size_t i = 0; i < KLN_POINT_WORDS; i++)
        difference |= answer->x[i] ^ numbers->x[i];
    return difference ? KLN_ERR_FAULT : KLN_OK;
}

kln_status kln_core_verify(kln_engine *engine, const kln_curve *curve, const uint8_t *signature,
                           size_t len, const kln_point *public_key, const uint8_t *digest,
                           size_t digest_len) {
    verification request;
    kln_point answer;
    KLN_TRY(prepare(&request, curve, signature, len, public_key, digest, digest_len));
    KLN_TRY(engine->ops->run(engine, &request.job, &answer));
    return confirm(&answer, &request.numbers);
}

/* As in the driver's own batches, a request that cannot be submitted waits at `next` until it is
 * the oldest. */
kln_status kln_core_verify_batch(kln_engine *engine, const kln_curve *curve, kln_status *each,
                                 const uint8_t *signatures, size_t len,
                                 const kln_point *public_keys, const uint8_t *digests,
                                 size_t digest_len, size_t count) {
    kln_device *device = kln_device_of(engine);
    const kln_status turn = kln_take_empty_queue(device);
    kln_status fatal = turn, refusal = KLN_OK, failure = KLN_OK;
    verification request;
    kln_point answer;
    for (size_t oldest = 0, next = 0; oldest < count; oldest++) {
        while (!refusal && next < count && next - oldest < device->info.depth) {
            refusal = fatal ? fatal
                            : prepare(&request, curve, signatures + next * len, len,
                                      &public_keys[next], digests + next * digest_len, digest_len);
            if (!refusal && !(refusal = kln_queue_submit(device, &request.job)))
                next++;
        }
        kln_status status = refusal;
        if (oldest == next) {
            refusal = KLN_OK;
            next++;
        } else if (!(status = kln_queue_collect(device, &answer, NULL))) {
            read_numbers(curve, &request.numbers, signatures + oldest * len, len);
            status = confirm(&answer, &request.numbers);
        }
        if (status == KLN_ERR_TIMEOUT || status == KLN_ERR_TRANSPORT)
            fatal = status;
        if (each)
            each[oldest] = status;
        if (!failure)
            failure = status;
    }
    if (!turn)
        kln_turn_end(device);
    return failure;
}

/* ---- Submitting and collecting. A core without the command gets uG + vQ. ---- */

static kln_status submit_sum(kln_device *device, const kln_curve *curve, const uint8_t *signature,
                             size_t len, const kln_point *public_key, const uint8_t *digest,
                             size_t digest_len) {
    const kln_order *order;
    kln_scalar r, u, v;
    kln_bytes u_bytes, v_bytes;
    KLN_TRY(kln_order_of(curve, &order));
    KLN_TRY(kln_signature_weights(curve, order, &r, &u, &v, signature, len, digest, digest_len));
    kln_scalar_store(order, u_bytes, &u);
    kln_scalar_store(order, v_bytes, &v);
    return kln_device_submit_double_mul(device, curve, u_bytes, order->bytes, &curve->generator,
                                        v_bytes, order->bytes, public_key, "public");
}

kln_status kln_ecdsa_verify_submit(kln_device *device, const kln_curve *curve,
                                   const uint8_t *signature, size_t len,
                                   const kln_point *public_key, const uint8_t *digest,
                                   size_t digest_len) {
    if (!device || !curve || !signature || !public_key || !digest || !digest_len)
        return KLN_ERR_ARGUMENT;
    if (!kln_core_verifies(kln_device_engine(device), curve))
        return submit_sum(device, curve, signature, len, public_key, digest, digest_len);
    verification request;
    KLN_TRY(prepare(&request, curve, signature, len, public_key, digest, digest_len));
    KLN_TRY(kln_turn_begin(device, KLN_TO_SUBMIT));
    kln_status status = kln_queue_submit(device, &request.job);
    kln_turn_end(device);
    return status;
}

kln_status kln_ecdsa_verify_collect(kln_device *device, const kln_curve *curve, kln_timing *timing,
                                    const uint8_t *signature, size_t len) {
    if (!device || !signature)
        return KLN_ERR_ARGUMENT;
    const kln_order *order;
    kln_scalar r, s;
    kln_point answer;
    kln_timing counters;
    KLN_TRY(kln_order_of(curve, &order));
    KLN_TRY(device->engine.ops->accepts(&device->engine, curve));
    KLN_TRY(kln_device_collect(device, &answer, timing ? &counters : NULL));
    KLN_TRY(kln_load_signature(curve, order, &r, &s, signature, len));
    KLN_TRY(kln_commitment_matches(curve, order, &answer, &r)); /* either answer is r modulo n */
    if (timing)
        kln_copy(timing, &counters, sizeof counters);
    return KLN_OK;
}
