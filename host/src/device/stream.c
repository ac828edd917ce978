/* A queue whose requests and results travel as packets.
 *
 * Results come in order, and each repeats its request's tag, which counts up. A reset can drop
 * requests or cut a packet short, but it always shows in STATUS.refusal, which is cleared only
 * while nothing is pending. So a result counts if that register is still clear after it has come.
 */
#include "packet.h"

#include "core/bytes.h"

_Static_assert(sizeof(kln_device_ops) <= sizeof((kln_stream_device *)0)->reserved,
               "a stream device has its own table of operations");

static const kln_stream *stream_of(kln_device *device) {
    return &((kln_stream_device *)device)->stream;
}

static size_t result_words(const kln_device *device) {
    return 2u * device->words + WORDS_AFTER_THE_POINT;
}

/* Polls until `look` finds what it looks for. */
static kln_status await(kln_device *device, kln_status (*look)(kln_device *, bool *found)) {
    const kln_transport *transport = &device->transport;
    for (uint32_t polls = 1;; polls++) {
        bool found;
        kln_status status = look(device, &found);
        if (status || found)
            return status;
        if (polls >= transport->max_polls)
            return KLN_ERR_TIMEOUT;
        if (transport->wait && (status = transport->wait(transport->context)))
            return status;
    }
}

static kln_status look_for_rest(kln_device *device, bool *rests) {
    uint32_t state;
    kln_status status = kln_get_word(device, AT(status), &state);
    *rests = !status && !(state & KLN__STATUS__BUSY_bm);
    return status;
}

/* The source stops first, or the core would take the rest of a packet for a new one. Once the core
 * is no longer busy, it has also sent the word that closes an open frame. */
static kln_status abort_stream(kln_device *device) {
    const kln_stream *stream = stream_of(device);
    stream->discard(stream->context);
    kln_status status = kln_put_word(device, AT(control), ABORT_AND_CLEAR);
    if (!status)
        status = await(device, look_for_rest);
    stream->discard(stream->context);
    return status;
}

static kln_status send_request(kln_device *device, const kln_job *job, uint32_t command,
                               const uint8_t *blind, size_t blind_len) {
    kln_stream_device *self = (kln_stream_device *)device;
    kln_status status = KLN_OK;
    if (device->needs_abort)
        status = abort_stream(device);
    else if (!device->queued)
        status = kln_put_word(device, AT(control), KLN__CONTROL__CLEAR_bm);
    if (status)
        return status;
    uint32_t words[KLN_MAX_PACKET_WORDS];
    size_t count = kln_packet_write(words, job, command, blind, blind_len, self->next_tag++, true);
    status = self->stream.send(self->stream.context, words, count);
    kln_wipe(words, count * sizeof *words);
    return status;
}

/* Whether the oldest result has come whole. That counts only with KLN_OK. */
static kln_status look_for_result(kln_device *device, bool *arrived) {
    const kln_stream *stream = stream_of(device);
    *arrived = stream->available(stream->context) >= result_words(device);
    uint32_t state;
    kln_status status = kln_get_word(device, AT(status), &state);
    return !status && FIELD(state, STATUS__REFUSAL) == KLN_ERROR_ABORTED ? KLN_ERR_ABORTED : status;
}

static bool is_ready(kln_device *device) {
    bool arrived;
    return look_for_result(device, &arrived) || arrived;
}

/* What is wrong with one request alone. After any other failure the stream may be out of step. */
static bool is_outcome(kln_status status) {
    return status == KLN_OK || status == KLN_ERR_RANGE || status == KLN_ERR_OFF_CURVE ||
           status == KLN_ERR_SUBGROUP || status == KLN_ERR_FAULT;
}

static kln_status collect_result(kln_device *device, kln_point *out, kln_timing *timing) {
    kln_stream_device *self = (kln_stream_device *)device;
    uint32_t words[2 * KLN_POINT_WORDS + WORDS_AFTER_THE_POINT];
    uint8_t tag = (uint8_t)(self->next_tag - device->queued--);
    kln_status status = await(device, look_for_result);
    if (!status)
        status = self->stream.receive(self->stream.context, words, result_words(device));
    bool received = !status;
    if (received)
        status = kln_packet_read(device->words, out, timing, words, tag);
    kln_wipe(words, sizeof words);
    if (!received || !is_outcome(status))
        kln_queue_give_up(device);
    return status;
}

kln_status kln_stream_device_init(kln_stream_device *self, const kln_transport *transport,
                                  const kln_stream *stream) {
    static const kln_packet_ops packets = {send_request, is_ready, collect_result, abort_stream};
    if (!self || !stream || !stream->send || !stream->available || !stream->receive ||
        !stream->discard)
        return KLN_ERR_ARGUMENT;
    kln_stream copy; /* since `stream` may be the device's own */
    kln_copy(&copy, stream, sizeof copy);
    kln_status status = kln_device_init(&self->device, transport);
    if (status)
        return status;
    if (self->device.info.profile != KLN_PROFILE_STREAM)
        return KLN_ERR_UNSUPPORTED;

    kln_copy(&self->stream, &copy, sizeof copy);
    self->next_tag = 0;
    kln_device_ops ops;
    kln_copy(&ops, kln_ops_of(&self->device), sizeof ops);
    ops.packets = &packets;
    kln_copy(self->reserved, &ops, sizeof ops);
    self->device.engine.ops = (const kln_engine_ops *)self->reserved;
    return kln_queue_abort(&self->device);
}
