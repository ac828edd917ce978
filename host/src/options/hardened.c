/* Turns the driver's accesses into those that a hardened core wants; see docs/design/hardened.md.
 */
#include <kleinian/hardened.h>

#include "device/driver.h"
#include "protocol/common.h"

#define POINT_MARK 0x55555555u
#define INFINITY_SEAL 0xffffffffu
#define KEY_COMMANDS ((2u << (KLN_COMMAND_ECMQV - KLN_COMMAND_GENERATE)) - 1)

static kln_status get(kln_hardened_link *link, uint32_t offset, uint32_t *words, size_t count) {
    return link->core.read(link->core.context, offset, words, count);
}

static kln_status put(kln_hardened_link *link, uint32_t offset, const uint32_t *words,
                      size_t count) {
    return link->core.write(link->core.context, offset, words, count);
}

/* ---- Requests ---- */

static kln_status put_row(kln_hardened_link *link, uint32_t row, const uint32_t *words) {
    return put(link, row, words, (link->curve->m + 31u) / 32);
}

/* Replaces k, the first scalar, by u = k + v modulo n, with a random v as the second. A key that
 * is not below n becomes 0, which the core refuses. */
static kln_status share(kln_hardened_link *link, bool is_key) {
    const kln_order *order;
    const size_t len = link->curve->field_bytes;
    KLN_WIPED(kln_bytes) bytes;
    KLN_WIPED(kln_scalar) u;
    KLN_WIPED(kln_scalar) v;
    KLN_TRY(kln_order_of(link->curve, &order));
    if (!link->random->fill(link->random->context, bytes, len))
        return KLN_ERR_RANDOM;
    kln_scalar_load(&v, bytes, len);
    kln_scalar_reduce(order, &v, &v);
    kln_words_to_bytes(bytes, len, link->scalars[0]);
    kln_scalar_load(&u, bytes, len);
    uint8_t kept = (uint8_t)-(!is_key | kln_scalar_is_reduced(order, &u));
    for (size_t i = 0; i < len; i++)
        bytes[i] &= kept;
    kln_scalar_load(&u, bytes, len);
    kln_scalar_reduce(order, &u, &u);
    kln_scalar_add(order, &u, &u, &v);
    for (size_t i = 0; i < 2; i++) {
        kln_scalar_store(order, bytes, i ? &v : &u);
        kln_words_from_bytes(link->scalars[i], KLN_POINT_WORDS, bytes, order->bytes);
    }
    return KLN_OK;
}

/* The number whose digits are the command and the scalars, modulo 2^bits - 1, from 1 up. */
static uint32_t request_seal(const kln_hardened_link *link, uint32_t command, size_t scalars) {
    const uint32_t bits = FIELD(link->facts, HARDENED__SEAL_BITS), prime = (1u << bits) - 1;
    uint32_t seal = command;
    while (seal > prime)
        seal = (seal & prime) + (seal >> bits);
    for (size_t i = 0; i < scalars; i++) {
        for (size_t bit = 8 * link->curve->field_bytes; bit--;) {
            seal = ((seal << 1 & prime) | seal >> (bits - 1)) +
                   (link->scalars[i][bit / 32] >> bit % 32 & 1);
            seal = (seal & prime) + (seal >> bits);
        }
    }
    return seal;
}

static kln_status put_scalars(kln_hardened_link *link, uint32_t command, size_t *scalars) {
#define METHOD(name, code, count, takes_point, constant_time)                                      \
    if (command == code) {                                                                         \
        *scalars = constant_time ? 2 : count;                                                      \
        KLN_TRY(constant_time ? share(link, false) : KLN_OK);                                      \
        KLN_TRY(constant_time ? put_row(link, AT(request.qx), link->seed) : KLN_OK);               \
    }
    KLN_FOR_EACH_METHOD(METHOD)
    const uint32_t rows[] = {AT(request.u), AT(request.v)};
    for (size_t i = 0; i < *scalars; i++)
        KLN_TRY(put_row(link, rows[i], link->scalars[i]));
    return KLN_OK;
}

/* GENERATE and SIGN have a seed of their own in QX. */
static kln_status put_key_rows(kln_hardened_link *link, uint32_t code) {
    if (code == KLN_COMMAND_LOAD) {
        KLN_TRY(share(link, true));
        KLN_TRY(put_row(link, AT(request.px), link->scalars[1]));
    }
    if (code == KLN_COMMAND_LOAD || code == KLN_COMMAND_ECDH)
        KLN_TRY(put_row(link, AT(request.qx), link->seed));
    if (code == KLN_COMMAND_ECMQV)
        kln_copy(link->scalars[0], link->seed, sizeof link->seed);
    return put_row(link, AT(request.u), link->scalars[0]);
}

static kln_status submit(kln_hardened_link *link, uint32_t command) {
    const uint32_t code = FIELD(command, REQUEST__COMMAND__CODE);
    const bool is_keyed = code >= KLN_COMMAND_GENERATE;
    size_t scalars = is_keyed ? 2 : 0;
    KLN_TRY(is_keyed ? put_key_rows(link, code) : put_scalars(link, code, &scalars));
    const uint32_t seal = request_seal(link, command, scalars);
    KLN_TRY(put(link, AT(request.blind), &seal, 1));
    return put(link, AT(request.command), &command, 1);
}

static void forget_request(kln_hardened_link *link) {
    kln_wipe(link->scalars, sizeof link->scalars);
    kln_wipe(link->seed, sizeof link->seed);
}

/* ---- Results ---- */

static uint32_t fold(const uint32_t *words, size_t count) {
    uint32_t sum = 0;
    while (count--)
        sum ^= *words++;
    return (sum ^ sum >> 16) & 0xffff;
}

/* A failure here makes the driver abort the core, which also brings its parts back in step. */
static kln_status check_result(kln_hardened_link *link) {
    const uint32_t error = FIELD(link->state, STATUS__ERROR);
    uint32_t seal, expected = link->elements ^ POINT_MARK;
    link->elements = 0;
    if (error)
        return error == KLN_ERROR_FAULT ? KLN_ERR_FAULT : KLN_OK;
    if (FIELD(link->state, STATUS__INFINITY))
        expected = INFINITY_SEAL;
    KLN_TRY(get(link, AT(seal), &seal, 1));
    return kln_reveal(seal == expected) ? KLN_OK : KLN_ERR_FAULT;
}

/* ---- The transport. The driver moves each row in one call. ---- */

static kln_status read_core(void *context, uint32_t offset, uint32_t *words, size_t count) {
    kln_hardened_link *link = context;
    KLN_TRY(get(link, offset, words, count));
    if (offset <= AT(capabilities) && AT(capabilities) < offset + 4 * count)
        words[(AT(capabilities) - offset) / 4] |= FIELD(link->facts, HARDENED__COMMANDS);
    else if (offset == AT(keys) && FIELD(*words, KEYS__SLOTS))
        *words |= KEY_COMMANDS;
    else if (offset == AT(status))
        link->state = *words;
    else if (offset == AT(result.x))
        link->elements = fold(words, count);
    else if (offset == AT(result.y))
        link->elements |= fold(words, count) << 16;
    return KLN_OK;
}

static kln_status write_core(void *context, uint32_t offset, const uint32_t *words, size_t count) {
    kln_hardened_link *link = context;
    if (offset == AT(request.u) || offset == AT(request.v)) {
        kln_copy(link->scalars[offset == AT(request.v)], words, count * sizeof *words);
        return KLN_OK;
    }
    if (offset == AT(request.blind)) {
        kln_copy(link->seed, words, count * sizeof *words);
        return KLN_OK;
    }
    if (offset == AT(request.command)) {
        kln_status status = submit(link, *words);
        forget_request(link);
        return status;
    }
    if (offset == AT(control))
        forget_request(link); /* one that a failure of the link has cut short */
    if (offset == AT(control) && *words & KLN__CONTROL__COLLECT_bm)
        KLN_TRY(check_result(link));
    return put(link, offset, words, count);
}

static kln_status wait_for_core(void *context) {
    kln_hardened_link *link = context;
    return link->core.wait(link->core.context);
}

kln_status kln_hardened_transport(kln_hardened_link *link, kln_transport *transport,
                                  const kln_random *random) {
    if (!link || !transport || !transport->read || !transport->write || !random)
        return KLN_ERR_ARGUMENT;
    kln_wipe(link, sizeof *link);
    kln_copy(&link->core, transport, sizeof *transport);
    link->random = random;

    /* Only a hardened core has no command to show. Anything else is the driver's to judge. */
    uint32_t words[AT(name3) / 4 + 1];
    KLN_TRY(get(link, AT(id), words, sizeof words / sizeof *words));
    if (words[AT(id) / 4] != KLN__ID__MAGIC_reset ||
        FIELD(words[AT(capabilities) / 4], CAPABILITIES__COMMANDS))
        return KLN_OK;
    KLN_TRY(get(link, AT(hardened), &link->facts, 1));
    char name[sizeof((kln_device_info *)0)->curve] = {0};
    for (size_t i = 0; i < sizeof name - 1; i++)
        name[i] = (char)(words[(AT(name0) + i) / 4] >> 8 * (i % 4));
    link->curve = kln_curve_by_name(name);
    if (!link->curve || !FIELD(link->facts, HARDENED__SEAL_BITS))
        return KLN_ERR_DEVICE;
    transport->context = link;
    transport->read = read_core;
    transport->write = write_core;
    transport->wait = transport->wait ? wait_for_core : NULL;
    return KLN_OK;
}
