/* The bench of a `stream` core without stream ports, and the same run on an engine, to check it. */
#include <kleinian/bench.h>

#include "core/bytes.h"
#include "core/curve.h"
#include "device/packet.h"
#include "device/turns.h"

enum { AT_ONCE = 64 };

static kln_status check_run(const kln_curve *curve, const kln_bench_run *run) {
    if (!curve || !run || !run->seed || !run->points || !run->point_count ||
        run->point_count > KLN_BENCH_LIST_WORDS / (2 * words_of(curve)) ||
        run->count > KLN_MAX_BENCH_COUNT)
        return KLN_ERR_ARGUMENT;
    for (size_t i = 0; i < run->point_count; i++)
        if (run->points[i].infinity || !kln_point_fits(&run->points[i], words_of(curve)))
            return run->points[i].infinity ? KLN_ERR_INFINITY : KLN_ERR_RANGE;
    return KLN_OK;
}

/* ---- On the core ---- */

/* A core without a bench refuses its registers, and one that is reset forgets the run. */
static kln_status check_refusal(kln_device *device) {
    uint32_t state;
    kln_status status = kln_get_word(device, AT(status), &state);
    if (status || !FIELD(state, STATUS__REFUSAL))
        return status;
    return FIELD(state, STATUS__REFUSAL) == KLN_ERROR_ADDRESS ? KLN_ERR_UNSUPPORTED
                                                              : KLN_ERR_ABORTED;
}

static kln_status start(kln_device *device, const kln_bench_run *run) {
    kln_status status = kln_queue_abort(device);
    if (!status)
        status = kln_put_word(device, AT(bench_seed), run->seed);
    for (const kln_point *p = run->points; p < run->points + run->point_count; p++)
        for (size_t i = 0, size = device->words; !status && i < 2 * size; i++)
            status = kln_put_word(device, AT(bench_points), i < size ? p->x[i] : p->y[i - size]);
    if (!status)
        status = check_refusal(device);
    return status ? status : kln_put_word(device, AT(bench_count), run->count);
}

kln_status kln_bench_start(kln_device *device, const kln_bench_run *run) {
    if (!device)
        return KLN_ERR_ARGUMENT;
    if (device->info.profile != KLN_PROFILE_STREAM)
        return KLN_ERR_UNSUPPORTED;
    kln_status status = check_run(kln_curve_by_name(device->info.curve), run);
    if (status || (status = kln_take_empty_queue(device)))
        return status;
    status = start(device, run);
    kln_turn_end(device);
    return status;
}

kln_status kln_bench_look(kln_device *device, kln_bench_state *state) {
    _Static_assert(AT(bench_cycles) == AT(bench_count) + 8, "the count comes first, in one access");
    kln_status status = device && state ? kln_turn_begin(device, KLN_TO_LOOK) : KLN_ERR_ARGUMENT;
    if (status)
        return status;
    uint32_t words[3];
    status = device->transport.read(device->transport.context, AT(bench_count), words, 3);
    if (!status)
        status = check_refusal(device);
    if (!status)
        *state = (kln_bench_state){.results = words[0], .checksum = words[1], .cycles = words[2]};
    kln_turn_end(device);
    return status;
}

/* ---- On an engine ---- */

/* The next number of m bits, from Marsaglia's xorshift32. */
static void draw(const kln_curve *curve, uint8_t *number, uint32_t *generator) {
    uint32_t words[KLN_POINT_WORDS];
    for (size_t i = 0; i < words_of(curve); i++) {
        words[i] = *generator;
        *generator ^= *generator << 13;
        *generator ^= *generator >> 17;
        *generator ^= *generator << 5;
    }
    kln_words_to_bytes(number, curve->field_bytes, words);
    number[0] &= 0xff >> (8 * curve->field_bytes - curve->m);
}

static uint32_t add_words(uint32_t checksum, const uint32_t *words, size_t count) {
    while (count--)
        checksum = checksum << 1 ^ (checksum >> 31) * KLN_BENCH_POLYNOMIAL ^ *words++;
    return checksum;
}

static uint32_t add_result(uint32_t checksum, size_t size, const kln_point *result) {
    static const uint32_t zeros[KLN_POINT_WORDS];
    const uint32_t trailer = KLN_RESULT_MARK << KLN__TRAILER__MARK_bp |
                             (result->infinity ? KLN__TRAILER__INFINITY_bm : 0);
    checksum = add_words(checksum, result->infinity ? zeros : result->x, size);
    checksum = add_words(checksum, result->infinity ? zeros : result->y, size);
    return add_words(checksum, &trailer, 1);
}

kln_status kln_bench_replay(kln_engine *engine, const kln_curve *curve, kln_bench_state *state,
                            const kln_bench_run *run, uint32_t steps) {
    kln_status status = state ? check_run(curve, run) : KLN_ERR_ARGUMENT;
    if (status)
        return status;
    kln_bench_state now = state->results ? *state : (kln_bench_state){.generator = run->seed};
    while (steps && now.results < run->count) {
        uint8_t scalars[AT_ONCE * KLN_MAX_FIELD_BYTES];
        kln_point points[AT_ONCE];
        size_t count = 0, len = curve->field_bytes;
        for (; count < AT_ONCE && steps && now.results < run->count; count++, steps--) {
            draw(curve, scalars + count * len, &now.generator); /* the blinding factor */
            draw(curve, scalars + count * len, &now.generator);
            points[count] = run->points[now.results++ % run->point_count];
        }
        status = kln_mul_batch(engine, curve, points, NULL, scalars, len, points, count, "public");
        if (status)
            return status;
        for (size_t i = 0; i < count; i++)
            now.checksum = add_result(now.checksum, words_of(curve), &points[i]);
    }
    *state = now;
    return KLN_OK;
}
