/* The calls of a device: each takes its turn, and then works on the queue. */
#include "driver.h"

#include "core/batch.h"
#include "core/bytes.h"
#include "core/curve.h"
#include "turns.h"

enum { NAME_WORDS = sizeof((kln_device_info *)0)->curve / 4 };

static kln_status end_turn(kln_device *device, kln_status status) {
    kln_turn_end(device);
    return status;
}

/* ---- Submitting and collecting ---- */

bool kln_point_fits(const kln_point *p, size_t words) {
    uint32_t excess = 0;
    for (size_t i = words; p && i < KLN_POINT_WORDS; i++)
        excess |= p->x[i] | p->y[i];
    return !excess;
}

static kln_status prepare_and_submit(kln_device *device, kln_job *job, const char *method) {
    kln_status status = kln_job_prepare(kln_device_engine(device), job, method);
    if (!status)
        status = kln_turn_begin(device, KLN_TO_SUBMIT);
    return status ? status : end_turn(device, kln_queue_submit(device, job));
}

kln_status kln_device_submit_mul(kln_device *device, const kln_curve *curve, const uint8_t *k,
                                 size_t k_len, const kln_point *p, const char *method) {
    kln_job job = {KLN_OP_MUL, curve, NULL, k, NULL, k_len, 0, p, NULL};
    return prepare_and_submit(device, &job, method);
}

kln_status kln_device_submit_mul_base(kln_device *device, const kln_curve *curve, const uint8_t *k,
                                      size_t k_len, const char *method) {
    kln_job job = {
        KLN_OP_MUL_BASE, curve, NULL, k, NULL, k_len, 0, kln_curve_generator(curve), NULL};
    return prepare_and_submit(device, &job, method);
}

kln_status kln_device_submit_double_mul(kln_device *device, const kln_curve *curve,
                                        const uint8_t *u, size_t u_len, const kln_point *p,
                                        const uint8_t *v, size_t v_len, const kln_point *q,
                                        const char *method) {
    kln_job job = {KLN_OP_DOUBLE_MUL, curve, NULL, u, v, u_len, v_len, p, q};
    return prepare_and_submit(device, &job, method);
}

size_t kln_device_pending(const kln_device *device) {
    return device ? kln_turn_pending(device) : 0;
}

bool kln_device_ready(kln_device *device) {
    if (!device || kln_turn_begin(device, KLN_TO_LOOK))
        return true;
    bool ready = kln_queue_ready(device);
    kln_turn_end(device);
    return ready;
}

kln_status kln_device_collect(kln_device *device, kln_point *out, kln_timing *timing) {
    kln_status status = device && out ? kln_turn_begin(device, KLN_TO_COLLECT) : KLN_ERR_ARGUMENT;
    return status ? status : end_turn(device, kln_queue_collect(device, out, timing));
}

kln_status kln_device_abort(kln_device *device) {
    kln_status status = device ? kln_turn_begin(device, KLN_TO_ABORT) : KLN_ERR_ARGUMENT;
    return status ? status : end_turn(device, kln_queue_abort(device));
}

kln_status kln_device_adopt(kln_device *device) {
    kln_status status = device ? kln_turn_begin(device, KLN_TO_ADOPT) : KLN_ERR_ARGUMENT;
    return status ? status : end_turn(device, KLN_OK);
}

/* ---- The device as an engine, which is its first member ---- */

static kln_status engine_accepts(kln_engine *engine, const kln_curve *curve) {
    const kln_device *device = (kln_device *)engine;
    return kln_same_name(curve->name, device->info.curve) ? KLN_OK : KLN_ERR_CURVE_MISMATCH;
}

static const kln_method *engine_method(kln_engine *engine, const kln_curve *curve, size_t index) {
#define METHOD(name, code, scalars, takes_point, constant_time)                                    \
    {name,                                                                                         \
     (scalars == 2 ? KLN_METHOD_DOUBLE_MUL : KLN_METHOD_MUL * takes_point | KLN_METHOD_MUL_BASE) | \
         (constant_time ? KLN_METHOD_CONSTANT_TIME : 0),                                           \
     code},
    static const kln_method methods[] = {KLN_FOR_EACH_METHOD(METHOD)};
    (void)curve;
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++)
        if (kln_has_command((kln_device *)engine, methods[i].code) && index-- == 0)
            return &methods[i];
    return NULL;
}

kln_status kln_take_empty_queue(kln_device *device) {
    kln_status status = kln_turn_begin(device, KLN_TO_RUN);
    return !status && kln_queue_pending(device) ? end_turn(device, KLN_ERR_BUSY) : status;
}

static kln_status engine_run(kln_engine *engine, const kln_job *job, kln_point *out) {
    kln_device *device = (kln_device *)engine;
    kln_status status = kln_take_empty_queue(device);
    if (status)
        return status;
    status = kln_queue_submit(device, job);
    return end_turn(device, status ? status : kln_queue_collect(device, out, NULL));
}

/* The core holds the jobs from `oldest` up to `next`. A job that cannot be submitted waits at
 * `next` until it is the oldest, so that no list of jobs is needed. */
static void engine_run_batch(kln_engine *engine, kln_batch *batch) {
    kln_device *device = (kln_device *)engine;
    const kln_batch_part whole = {device->info.depth, batch->count, NULL};
    const kln_batch_part *part = batch->part ? batch->part : &whole;
    const kln_status turn =
        batch->part ? kln_turn_begin(device, KLN_TO_SUBMIT) : kln_take_empty_queue(device);
    kln_status fatal = turn, refusal = KLN_OK;
    kln_point result;
    size_t next = turn ? 0 : kln_queue_pending(device);
    for (size_t oldest = 0; oldest < part->answers; oldest++) {
        while (!refusal && next < batch->count && next - oldest < part->queue) {
            kln_job job;
            refusal = fatal ? fatal : kln_batch_job(batch, next, &job);
            if (!refusal && !(refusal = kln_queue_submit(device, &job)))
                next++;
        }
        kln_status status = refusal;
        if (oldest < next) {
            kln_timing *timing = part->timings ? &part->timings[oldest] : NULL;
            status = kln_queue_collect(device, &result, timing);
        } else {
            refusal = KLN_OK;
            next++;
        }
        /* Each of the remaining jobs would wait for a dead link again. */
        if (status == KLN_ERR_TIMEOUT || status == KLN_ERR_TRANSPORT)
            fatal = status;
        kln_batch_report(batch, oldest, status, &result);
    }
    kln_wipe(&result, sizeof result);
    if (!turn)
        kln_turn_end(device);
}

/* ---- Setting up ---- */

static kln_status identify(kln_device *device) {
    uint32_t words[AT(name0) / 4 + NAME_WORDS];
    kln_status status = device->transport.read(device->transport.context, AT(id), words,
                                               sizeof words / sizeof *words);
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

/* The commands from 16 on have a register of their own, which map 1.0 lacks. */
static kln_status add_key_commands(kln_device *device) {
    uint32_t keys = 0;
    kln_status status = FIELD(device->info.version, VERSION__MINOR)
                            ? kln_get_word(device, AT(keys), &keys)
                            : KLN_OK;
    device->info.commands |= FIELD(keys, KEYS__COMMANDS) << 16;
    return status;
}

/* An abort hides the answer for a few cycles, so this comes first. */
static kln_status check_rom(kln_device *device) {
    uint32_t state;
    kln_status status = kln_get_word(device, AT(status), &state);
    return !status && state & KLN__STATUS__ROM_EMPTY_bm ? KLN_ERR_EMPTY_ROM : status;
}

kln_status kln_device_init(kln_device *device, const kln_transport *transport) {
    static const kln_device_ops ops = {
        .engine = {.name = "device",
                   .accepts = engine_accepts,
                   .method = engine_method,
                   .run = engine_run,
                   .run_batch = engine_run_batch},
    };
    if (!device || !transport || !transport->read || !transport->write || !transport->max_polls)
        return KLN_ERR_ARGUMENT;
    kln_transport copy; /* since `transport` may be the device's own */
    kln_copy(&copy, transport, sizeof copy);
    kln_wipe(device, sizeof *device);
    kln_copy(&device->transport, &copy, sizeof copy);
    device->engine.ops = &ops.engine;
    kln_turns_set_up(device);
    kln_status status = identify(device);
    if (!status)
        status = add_key_commands(device);
    if (!status)
        status = check_rom(device);
    return status ? status : kln_queue_abort(device);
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
