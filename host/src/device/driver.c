/* The driver: identification, the queue, and recovery.
 *
 * It trusts one fact, that the core's count of pending requests equals its own. A reset, an abort
 * or a refused write can only lower the core's count, and a refusal locks the request window until
 * the next submit clears it. So while the counts agree, the oldest result is the one it expects. */
#include <kleinian/device.h>

#include "core/bytes.h"
#include "core/curve.h"
#include "core/engine.h"
#include "kln_registers.h"

#define AT(member) ((uint32_t)offsetof(kln_t, member))
#define FIELD(word, name) (((word) & KLN__##name##_bm) >> KLN__##name##_bp)

enum { NAME_WORDS = sizeof((kln_device_info *)0)->curve / 4 };

static kln_status get(kln_device *device, uint32_t offset, uint32_t *words, size_t count) {
    return device->transport.read(device->transport.context, offset, words, count);
}

static kln_status put(kln_device *device, uint32_t offset, const uint32_t *words, size_t count) {
    return device->transport.write(device->transport.context, offset, words, count);
}

static kln_status put_word(kln_device *device, uint32_t offset, uint32_t word) {
    return put(device, offset, &word, 1);
}

static kln_status abort_core(kln_device *device) {
    kln_status status =
        put_word(device, AT(control), KLN__CONTROL__ABORT_bm | KLN__CONTROL__CLEAR_bm);
    device->needs_abort = status != KLN_OK;
    return status;
}

/* After a failure nothing is known of the requests in the core, so all of them are given up. */
static kln_status fail(kln_device *device, kln_status cause) {
    device->lost += device->queued;
    device->queued = 0;
    abort_core(device);
    return cause;
}

/* ---- Submitting ---- */

static bool fits(const kln_device *device, const kln_point *p) {
    uint32_t excess = 0;
    for (size_t i = device->words; p && i < KLN_POINT_WORDS; i++)
        excess |= p->x[i] | p->y[i];
    return !excess;
}

static kln_status put_point(kln_device *device, uint32_t x, uint32_t y, const kln_point *p) {
    if (!p)
        return KLN_OK;
    kln_status status = put(device, x, p->x, device->words);
    return status ? status : put(device, y, p->y, device->words);
}

/* An open slot is all zeros, so an empty number needs no write. */
static kln_status put_secret(kln_device *device, uint32_t offset, const uint8_t *bytes,
                             size_t len) {
    if (!len)
        return KLN_OK;
    uint32_t words[KLN_POINT_WORDS];
    kln_words_from_bytes(words, device->words, bytes, len);
    kln_status status = put(device, offset, words, device->words);
    kln_wipe(words, sizeof words);
    return status;
}

static kln_status put_request(kln_device *device, const kln_job *job, uint32_t command,
                              const uint8_t *blind, size_t blind_len) {
    /* A reset may have come since the last request: it locks the window, and masks interrupts. */
    _Static_assert(AT(interrupts) == AT(control) + 4, "both are written in one burst");
    const uint32_t opening[2] = {
        KLN__CONTROL__CLEAR_bm | (device->needs_abort ? KLN__CONTROL__ABORT_bm : 0),
        KLN__INTERRUPTS__DONE_bm,
    };
    kln_status status = put(device, AT(control), opening, device->transport.interrupts ? 2 : 1);
    if (!status)
        status = put_point(device, AT(request.px), AT(request.py), job->p);
    if (!status)
        status = put_point(device, AT(request.qx), AT(request.qy), job->q);
    if (!status)
        status = put_secret(device, AT(request.blind), blind, blind_len);
    if (!status)
        status = put_secret(device, AT(request.u), job->u, job->u_len);
    if (!status)
        status = put_secret(device, AT(request.v), job->v, job->v_len);
    return status ? status : put_word(device, AT(request.command), command);
}

static bool has_command(const kln_device *device, uint32_t command) {
    return device->info.commands >> command & 1;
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

static kln_status submit(kln_device *device, const kln_job *job) {
    uint32_t command = command_of(job);
    if (job->curve->field_bytes > 4 * device->words)
        return KLN_ERR_DEVICE; /* its name and its degree disagree */
    if (!has_command(device, command))
        return KLN_ERR_UNSUPPORTED;
    if (kln_device_pending(device) >= device->info.depth)
        return KLN_ERR_QUEUE_FULL;
    /* The core checks the range of every word that it has. */
    if (!fits(device, job->p) || !fits(device, job->q))
        return KLN_ERR_RANGE;

    uint8_t blind[KLN_MAX_FIELD_BYTES];
    size_t blind_len = 0;
    kln_status status = KLN_OK;
    if (device->blinding && job->method && job->method->flags & KLN_METHOD_CONSTANT_TIME) {
        blind_len = job->curve->field_bytes;
        if (device->blinding->fill(device->blinding->context, blind, blind_len))
            blind[0] &= 0xff >> (8 * blind_len - job->curve->m);
        else
            status = KLN_ERR_RANDOM;
    }
    if (!status) {
        status = put_request(device, job, command, blind, blind_len);
        if (status) {
            fail(device, status);
        } else {
            device->needs_abort = false;
            device->queued++;
        }
    }
    kln_wipe(blind, blind_len);
    return status;
}

static kln_status prepare_and_submit(kln_device *device, kln_job *job, const char *method) {
    kln_status status = kln_job_prepare(kln_device_engine(device), job, method);
    return status ? status : submit(device, job);
}

kln_status kln_device_submit_mul(kln_device *device, const kln_curve *curve, const uint8_t *k,
                                 size_t k_len, const kln_point *p, const char *method) {
    kln_job job = {KLN_OP_MUL, curve, NULL, k, NULL, k_len, 0, p, NULL};
    return prepare_and_submit(device, &job, method);
}

kln_status kln_device_submit_double_mul(kln_device *device, const kln_curve *curve,
                                        const uint8_t *u, size_t u_len, const kln_point *p,
                                        const uint8_t *v, size_t v_len, const kln_point *q,
                                        const char *method) {
    kln_job job = {KLN_OP_DOUBLE_MUL, curve, NULL, u, v, u_len, v_len, p, q};
    return prepare_and_submit(device, &job, method);
}

/* ---- Collecting ---- */

static kln_status get_state(kln_device *device, uint32_t *state) {
    kln_status status = get(device, AT(status), state, 1);
    if (status || FIELD(*state, STATUS__PENDING) == device->queued)
        return status;
    return FIELD(*state, STATUS__PENDING) < device->queued ? KLN_ERR_ABORTED : KLN_ERR_DEVICE;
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
    };
    uint32_t error = FIELD(state, STATUS__ERROR);
    return error < sizeof outcomes ? (kln_status)outcomes[error] : KLN_ERR_DEVICE;
}

/* `record` receives engine_cycles, submitted_at and finished_at, unless it is null. */
static kln_status take_result(kln_device *device, uint32_t *state, kln_point *result,
                              uint32_t *record) {
    kln_status status = await_done(device, state);
    if (!status)
        status = get(device, AT(result.x), result->x, device->words);
    if (!status)
        status = get(device, AT(result.y), result->y, device->words);
    if (!status && record)
        status = get(device, AT(result.engine_cycles), record, 3);
    /* A reset during those reads would have turned the rest of them into zeros. */
    if (!status)
        status = get_state(device, state);
    return status ? status : put_word(device, AT(control), KLN__CONTROL__COLLECT_bm);
}

kln_status kln_device_collect(kln_device *device, kln_point *out, kln_timing *timing) {
    if (!out || !kln_device_pending(device))
        return KLN_ERR_ARGUMENT;
    if (device->lost) {
        device->lost--;
        return KLN_ERR_ABORTED;
    }
    kln_point result;
    uint32_t state, record[3];
    kln_wipe(&result, sizeof result);
    kln_status status = take_result(device, &state, &result, timing ? record : NULL);
    device->queued--;
    status = status ? fail(device, status) : outcome_of(state);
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

size_t kln_device_pending(const kln_device *device) {
    return device ? (size_t)device->queued + device->lost : 0;
}

bool kln_device_ready(kln_device *device) {
    if (!device || device->lost || !device->queued)
        return true;
    uint32_t state;
    return get_state(device, &state) || state & KLN__STATUS__DONE_bm;
}

kln_status kln_device_abort(kln_device *device) {
    if (!device)
        return KLN_ERR_ARGUMENT;
    device->queued = device->lost = 0;
    return abort_core(device);
}

/* ---- The device as an engine, which is its first member ---- */

static kln_status engine_accepts(kln_engine *engine, const kln_curve *curve) {
    const kln_device *device = (kln_device *)engine;
    return kln_same_name(curve->name, device->info.curve) ? KLN_OK : KLN_ERR_CURVE_MISMATCH;
}

static const kln_method *engine_method(kln_engine *engine, const kln_curve *curve, size_t index) {
#define METHOD(name, code, scalars, constant_time)                                                 \
    {name,                                                                                         \
     (scalars == 2 ? KLN_METHOD_DOUBLE_MUL : KLN_METHOD_MUL | KLN_METHOD_MUL_BASE) |               \
         (constant_time ? KLN_METHOD_CONSTANT_TIME : 0),                                           \
     code},
    static const kln_method methods[] = {KLN_FOR_EACH_METHOD(METHOD)};
    (void)curve;
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++)
        if (has_command((kln_device *)engine, methods[i].code) && index-- == 0)
            return &methods[i];
    return NULL;
}

static kln_status engine_run(kln_engine *engine, const kln_job *job, kln_point *out) {
    kln_device *device = (kln_device *)engine;
    kln_status status = kln_device_pending(device) ? KLN_ERR_BUSY : submit(device, job);
    return status ? status : kln_device_collect(device, out, NULL);
}

/* ---- Setting up ---- */

static kln_status identify(kln_device *device) {
    uint32_t words[AT(name0) / 4 + NAME_WORDS];
    kln_status status = get(device, AT(id), words, sizeof words / sizeof *words);
    if (status)
        return status;
    if (words[AT(id) / 4] != KLN__ID__MAGIC_reset)
        return KLN_ERR_NO_DEVICE;

    kln_device_info *info = &device->info;
    info->version = words[AT(version) / 4];
    if (FIELD(info->version, VERSION__MAJOR) != KLN__VERSION__MAJOR_reset)
        return KLN_ERR_VERSION;
    uint32_t capabilities = words[AT(capabilities) / 4];
    uint32_t coordinate_words = (FIELD(words[AT(curve) / 4], CURVE__DEGREE) + 31) / 32;
    if (coordinate_words - 1 >= KLN_POINT_WORDS || !FIELD(capabilities, CAPABILITIES__DEPTH))
        return KLN_ERR_DEVICE;
    device->words = (uint8_t)coordinate_words;
    info->commands = FIELD(capabilities, CAPABILITIES__COMMANDS);
    info->depth = FIELD(capabilities, CAPABILITIES__DEPTH);
    info->profile = FIELD(capabilities, CAPABILITIES__PROFILE);
    for (size_t i = 0; i < sizeof info->curve - 1; i++)
        info->curve[i] = (char)(words[(AT(name0) + i) / 4] >> 8 * (i % 4));
    return KLN_OK;
}

kln_status kln_device_init(kln_device *device, const kln_transport *transport) {
    static const kln_engine_ops ops = {"device", engine_accepts, engine_method, engine_run, NULL};
    if (!device || !transport || !transport->read || !transport->write || !transport->max_polls)
        return KLN_ERR_ARGUMENT;
    kln_transport copy; /* since `transport` may be the device's own */
    kln_copy(&copy, transport, sizeof copy);
    kln_wipe(device, sizeof *device);
    kln_copy(&device->transport, &copy, sizeof copy);
    device->engine.ops = &ops;
    kln_status status = identify(device);
    return status ? status : abort_core(device);
}

kln_engine *kln_device_engine(kln_device *device) {
    return device ? &device->engine : NULL;
}

const kln_device_info *kln_device_describe(const kln_device *device) {
    return device ? &device->info : NULL;
}

const kln_transport *kln_device_transport(const kln_device *device) {
    return device ? &device->transport : NULL;
}

void kln_device_set_blinding(kln_device *device, const kln_random *random) {
    if (device)
        device->blinding = random;
}
