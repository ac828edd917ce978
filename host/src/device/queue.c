/* The core's queue: submitting, collecting, and recovery.
 *
 * The driver trusts one fact, that the core's count of pending requests equals its own. A reset, an
 * abort or a refused write can only lower the core's count, and a refusal locks the request window
 * until the next submit clears it. So while the counts agree, the oldest result is the one it
 * expects. */
#include "driver.h"

#include "core/bytes.h"
#include "core/curve.h"

kln_status kln_get_word(const kln_device *device, uint32_t offset, uint32_t *word) {
    return device->transport.read(device->transport.context, offset, word, 1);
}

kln_status kln_put_word(const kln_device *device, uint32_t offset, uint32_t word) {
    return device->transport.write(device->transport.context, offset, &word, 1);
}

/* Accesses that do no harm if they are repeated. */
typedef struct plan {
    size_t count;
    kln_access accesses[KLN_MAX_BURST];
} plan;

static void add(plan *steps, uint32_t offset, const uint32_t *outgoing, uint32_t *incoming,
                size_t count) {
    kln_access *access = &steps->accesses[steps->count++];
    access->offset = offset;
    access->count = count;
    access->outgoing = outgoing;
    access->incoming = incoming;
}

static kln_status carry_out(kln_device *device, const kln_access *access, size_t count) {
    const kln_transport *link = &device->transport;
    if (kln_ops_of(device)->burst)
        return kln_ops_of(device)->burst(link->context, access, count);
    kln_status status = KLN_OK;
    for (; count && !status; count--, access++)
        status = access->outgoing
                     ? link->write(link->context, access->offset, access->outgoing, access->count)
                     : link->read(link->context, access->offset, access->incoming, access->count);
    return status;
}

static kln_status abort_core(kln_device *device) {
    const kln_packet_ops *packets = kln_ops_of(device)->packets;
    kln_status status =
        packets ? packets->abort(device) : kln_put_word(device, AT(control), ABORT_AND_CLEAR);
    device->needs_abort = status != KLN_OK;
    return status;
}

void kln_queue_give_up(kln_device *device) {
    device->lost += device->queued;
    device->queued = 0;
    abort_core(device);
}

/* ---- Submitting ---- */

static void add_point(plan *steps, uint32_t x, uint32_t y, const kln_point *p, size_t words) {
    if (p) {
        add(steps, x, p->x, NULL, words);
        add(steps, y, p->y, NULL, words);
    }
}

/* An open slot is all zeros, so an empty number needs no write. Returns the space that is left. */
static uint32_t *add_secret(plan *steps, uint32_t offset, const uint8_t *bytes, size_t len,
                            uint32_t *space, size_t words) {
    if (!len)
        return space;
    kln_words_from_bytes(space, words, bytes, len);
    add(steps, offset, space, NULL, words);
    return space + words;
}

static kln_status put_request(kln_device *device, const kln_job *job, uint32_t command,
                              const uint8_t *blind, size_t blind_len) {
    /* A reset may have come since the last request: it locks the window, and masks interrupts. */
    _Static_assert(AT(interrupts) == AT(control) + 4, "both are written in one access");
    const uint32_t opening[2] = {
        KLN__CONTROL__CLEAR_bm | (device->needs_abort ? KLN__CONTROL__ABORT_bm : 0),
        KLN__INTERRUPTS__DONE_bm,
    };
    uint32_t secrets[3 * KLN_POINT_WORDS], *space = secrets;
    plan steps;
    steps.count = 0;
    add(&steps, AT(control), opening, NULL, device->transport.interrupts ? 2 : 1);
    /* A command that has G in its table takes only the other point, if there is one. */
    bool from_table = command == KLN_COMMAND_BASE_MUL || command == KLN_COMMAND_BASE_DOUBLE_MUL;
    add_point(&steps, AT(request.px), AT(request.py), from_table ? job->q : job->p, device->words);
    add_point(&steps, AT(request.qx), AT(request.qy), from_table ? NULL : job->q, device->words);
    space = add_secret(&steps, AT(request.blind), blind, blind_len, space, device->words);
    space = add_secret(&steps, AT(request.u), job->u, job->u_len, space, device->words);
    space = add_secret(&steps, AT(request.v), job->v, job->v_len, space, device->words);
    kln_status status = carry_out(device, steps.accesses, steps.count);
    kln_wipe(secrets, (size_t)(space - secrets) * sizeof *secrets);
    return status ? status : kln_put_word(device, AT(request.command), command);
}

static uint32_t command_of(const kln_job *job) {
    switch (job->operation) {
    case KLN_OP_ADD:
        return KLN_COMMAND_ADD;
    case KLN_OP_CHECK:
        return KLN_COMMAND_CHECK;
    case KLN_OP_DECOMPRESS:
        return KLN_COMMAND_DECOMPRESS;
    default:
        return job->method->code;
    }
}

kln_status kln_queue_submit(kln_device *device, const kln_job *job) {
    uint32_t command = command_of(job);
    if (command == KLN_COMMAND_DOUBLE_MUL && kln_has_command(device, KLN_COMMAND_BASE_DOUBLE_MUL) &&
        kln_is_generator(job->curve, job->p))
        command = KLN_COMMAND_BASE_DOUBLE_MUL;
    if (job->curve->field_bytes > 4 * device->words)
        return KLN_ERR_DEVICE; /* its name and its degree disagree */
    if (!kln_has_command(device, command))
        return KLN_ERR_UNSUPPORTED;
    if (kln_queue_pending(device) >= device->info.depth)
        return KLN_ERR_QUEUE_FULL;
    if (!kln_point_fits(job->p, device->words) || !kln_point_fits(job->q, device->words))
        return KLN_ERR_RANGE;

    uint8_t blind[KLN_MAX_FIELD_BYTES];
    size_t blind_len = 0;
    kln_status status = KLN_OK;
    if (device->blinding && job->method && job->method->flags & KLN_METHOD_CONSTANT_TIME) {
        blind_len = job->curve->field_bytes;
        status = kln_draw_blinding(job->curve, blind, device->blinding);
    }
    if (!status) {
        const kln_packet_ops *packets = kln_ops_of(device)->packets;
        status = packets ? packets->send(device, job, command, blind, blind_len)
                         : put_request(device, job, command, blind, blind_len);
        if (status) {
            kln_queue_give_up(device);
        } else {
            device->needs_abort = false;
            device->queued++;
        }
    }
    kln_wipe(blind, blind_len);
    return status;
}

/* ---- Collecting ---- */

static kln_status judge_count(const kln_device *device, uint32_t state) {
    if (FIELD(state, STATUS__PENDING) == device->queued)
        return KLN_OK;
    return FIELD(state, STATUS__PENDING) < device->queued ? KLN_ERR_ABORTED : KLN_ERR_DEVICE;
}

static kln_status get_state(kln_device *device, uint32_t *state) {
    kln_status status = kln_get_word(device, AT(status), state);
    return status ? status : judge_count(device, *state);
}

static kln_status await_done(kln_device *device, uint32_t *state) {
    const kln_transport *transport = &device->transport;
    for (uint32_t polls = 1;; polls++) {
        kln_status status = get_state(device, state);
        if (status || *state & KLN__STATUS__DONE_bm)
            return status;
        if (polls >= transport->max_polls)
            return KLN_ERR_TIMEOUT;
        if (transport->wait && (status = transport->wait(transport->context)))
            return status;
    }
}

static kln_status outcome_of(uint32_t state) {
    static const uint8_t outcomes[] = {
        [KLN_ERROR_NONE] = KLN_OK,
        [KLN_ERROR_RANGE] = KLN_ERR_RANGE,
        [KLN_ERROR_OFF_CURVE] = KLN_ERR_OFF_CURVE,
        [KLN_ERROR_SUBGROUP] = KLN_ERR_SUBGROUP,
        [KLN_ERROR_FAULT] = KLN_ERR_FAULT,
        [KLN_ERROR_COMMAND] = KLN_ERR_DEVICE, /* these four belong in STATUS.refusal */
        [KLN_ERROR_QUEUE_FULL] = KLN_ERR_DEVICE,
        [KLN_ERROR_ABORTED] = KLN_ERR_DEVICE,
        [KLN_ERROR_ADDRESS] = KLN_ERR_DEVICE,
        [KLN_ERROR_EMPTY] = KLN_ERR_SLOT_EMPTY,
        [KLN_ERROR_LOCKED] = KLN_ERR_SLOT_LOCKED,
        [KLN_ERROR_USE] = KLN_ERR_SLOT_USE,
        [KLN_ERROR_KEY] = KLN_ERR_KEY,
        [KLN_ERROR_SIGNATURE_RANGE] = KLN_ERR_SIGNATURE_FORMAT,
        [KLN_ERROR_ENTROPY] = KLN_ERR_NO_ENTROPY,
        [KLN_ERROR_SIGNATURE] = KLN_ERR_SIGNATURE,
    };
    _Static_assert(sizeof outcomes == 1 << KLN__STATUS__ERROR_bw, "every code has its status");
    return (kln_status)outcomes[FIELD(state, STATUS__ERROR)];
}

/* `record` receives engine_cycles, submitted_at and finished_at, unless it is null. */
static kln_status take_result(kln_device *device, uint32_t *state, kln_point *result,
                              uint32_t *record) {
    uint32_t before = 0;
    plan steps;
    steps.count = 0;
    add(&steps, AT(status), NULL, &before, 1);
    add(&steps, AT(result.x), NULL, result->x, device->words);
    add(&steps, AT(result.y), NULL, result->y, device->words);
    if (record)
        add(&steps, AT(result.engine_cycles), NULL, record, 3);
    /* A reset during those reads would have turned the rest of them into zeros. */
    add(&steps, AT(status), NULL, state, 1);

    /* On a link that needs bursts the core is mostly done by now, so the result is read at once. */
    kln_status status = KLN_OK;
    if (kln_ops_of(device)->burst)
        status = carry_out(device, steps.accesses, steps.count);
    if (!status && !(before & KLN__STATUS__DONE_bm)) {
        status = await_done(device, state);
        if (!status)
            status = carry_out(device, steps.accesses + 1, steps.count - 1);
    }
    if (!status)
        status = judge_count(device, *state);
    return status ? status : kln_put_word(device, AT(control), KLN__CONTROL__COLLECT_bm);
}

kln_status kln_queue_collect(kln_device *device, kln_point *out, kln_timing *timing) {
    if (device->lost) {
        device->lost--;
        return KLN_ERR_ABORTED;
    }
    if (!device->queued)
        return KLN_ERR_ARGUMENT;
    if (kln_ops_of(device)->packets)
        return kln_ops_of(device)->packets->collect(device, out, timing);
    kln_point result;
    uint32_t state, record[3];
    kln_wipe(&result, sizeof result);
    kln_status status = take_result(device, &state, &result, timing ? record : NULL);
    device->queued--;
    if (status)
        kln_queue_give_up(device);
    else
        status = outcome_of(state);
    if (!status) {
        result.infinity = FIELD(state, STATUS__INFINITY);
        kln_copy(out, &result, sizeof result);
    }
    if (!status && timing) {
        timing->engine_cycles = record[0];
        timing->latency_cycles = record[2] - record[1];
        timing->finished_at = record[2];
    }
    kln_wipe(&result, sizeof result);
    return status;
}

bool kln_queue_ready(kln_device *device) {
    uint32_t state;
    if (device->lost || !device->queued)
        return true;
    if (kln_ops_of(device)->packets)
        return kln_ops_of(device)->packets->is_ready(device);
    return get_state(device, &state) || state & KLN__STATUS__DONE_bm;
}

kln_status kln_queue_abort(kln_device *device) {
    device->queued = device->lost = 0;
    return abort_core(device);
}
