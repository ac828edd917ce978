/* Key slots. A call is a few commands of the core's key unit, all within one turn, so that no other
 * thread can change a slot between the check of its key and its use. A reset can, but it empties
 * the slot, and the core then refuses. */
#include <kleinian/slots.h>

#include "device/driver.h"
#include "device/turns.h"
#include "key_unit.h"

#define COMMAND(field, value) ((uint32_t)(value) << KLN__REQUEST__COMMAND__##field##_bp)

_Static_assert(KLN_SLOT_SIGN == KLN_USE_SIGN && KLN_SLOT_ECDH == KLN_USE_ECDH &&
                   KLN_SLOT_ECMQV == KLN_USE_MQV && KLN_SLOT_EPHEMERAL == KLN_USE_EPHEMERAL,
               "the uses go to the core as they stand");
_Static_assert(KLN_SLOT_EMPTY == KLN_ORIGIN_EMPTY && KLN_SLOT_LOADED == KLN_ORIGIN_LOADED &&
                   KLN_SLOT_SEEDED == KLN_ORIGIN_SEEDED &&
                   KLN_SLOT_GENERATED == KLN_ORIGIN_GENERATED,
               "the origins come from the core as they stand");

/* A turn at a core that has slots. It ends on every way out of its block. */
typedef struct turn {
    kln_device *device; /* null until the turn has begun */
    const kln_curve *curve;
    unsigned slots;
} turn;

static void end_turn(turn *at) {
    if (at->device)
        kln_turn_end(at->device);
}

#define TURN(name, curve) __attribute__((cleanup(end_turn))) turn name = {NULL, curve, 0}

static kln_status take_turn(turn *at, kln_engine *engine) {
    kln_device *device = kln_device_of(engine);
    if (!device || !kln_has_command(device, KLN_COMMAND_PUBLIC_KEY))
        return engine ? KLN_ERR_NO_SLOTS : KLN_ERR_ARGUMENT;
    KLN_TRY(kln_take_empty_queue(device));
    at->device = device;
    uint32_t keys;
    KLN_TRY(kln_get_word(device, AT(keys), &keys));
    at->slots = FIELD(keys, KEYS__SLOTS);
    if (!at->slots)
        return KLN_ERR_ABORTED; /* a reset has swallowed the read */
    return at->slots <= KLN_MAX_SLOTS ? KLN_OK : KLN_ERR_DEVICE;
}

static kln_status take_turn_for(turn *at, kln_engine *engine, unsigned slot) {
    if (!at->curve)
        return KLN_ERR_ARGUMENT;
    KLN_TRY(take_turn(at, engine));
    KLN_TRY(engine->ops->accepts(engine, at->curve));
    return slot < at->slots ? KLN_OK : KLN_ERR_SLOT_NUMBER;
}

/* `u`, `p` and `q` go into the rows of those names. A command that multiplies is blinded. */
static kln_status run(const turn *at, kln_point *out, uint32_t command, const uint8_t *u,
                      size_t u_len, const kln_point *p, const kln_point *q) {
    uint32_t code = FIELD(command, REQUEST__COMMAND__CODE);
    bool multiplies =
        code != KLN_COMMAND_PUBLIC_KEY && code != KLN_COMMAND_ERASE && code != KLN_COMMAND_LOCK;
    const kln_method method = {NULL, multiplies ? KLN_METHOD_CONSTANT_TIME : 0, command};
    const kln_job job = {KLN_OP_COMMAND, at->curve, &method, u, NULL, u_len, 0, p, q};
    KLN_TRY(kln_queue_submit(at->device, &job));
    return kln_queue_collect(at->device, out, NULL);
}

static kln_status run_on_slot(const turn *at, kln_point *out, uint32_t code, unsigned slot) {
    return run(at, out, code | COMMAND(SLOT, slot), NULL, 0, NULL, NULL);
}

static kln_status check_key(const turn *at, const kln_slot_key *key) {
    if (key->slot >= at->slots)
        return KLN_ERR_SLOT_NUMBER;
    kln_point held;
    KLN_TRY(run_on_slot(at, &held, KLN_COMMAND_PUBLIC_KEY, key->slot));
    uint32_t difference = 0;
    for (size_t i = 0; i < at->device->words; i++)
        difference |= (held.x[i] ^ key->public_key.x[i]) | (held.y[i] ^ key->public_key.y[i]);
    return difference ? KLN_ERR_SLOT_CHANGED : KLN_OK;
}

static kln_status take_turn_with(turn *at, kln_engine *engine, const kln_slot_key *key) {
    KLN_TRY(key ? take_turn_for(at, engine, key->slot) : KLN_ERR_ARGUMENT);
    return check_key(at, key);
}

/* The core takes the host's random bits in the row of Q's x. `random` may be null. */
static kln_status draw(const kln_curve *curve, kln_point *q, const kln_random *random) {
    kln_wipe(q, sizeof *q);
    if (!random)
        return KLN_OK;
    if (!random->fill)
        return KLN_ERR_ARGUMENT;
    KLN_WIPED(kln_bytes) bits;
    KLN_TRY(kln_draw_blinding(curve, bits, random));
    kln_words_from_bytes(q->x, KLN_POINT_WORDS, bits, curve->field_bytes);
    return KLN_OK;
}

/* ---- Filling and emptying slots ---- */

static kln_status read_states(const turn *at, kln_slot_state *states) {
    uint32_t words[KLN_MAX_SLOTS];
    const kln_transport *link = &at->device->transport;
    KLN_TRY(link->read(link->context, AT(slots), words, at->slots));
    for (unsigned i = 0; i < at->slots; i++) {
        states[i].origin = FIELD(words[i], SLOTS__SLOT__ORIGIN);
        states[i].uses = FIELD(words[i], SLOTS__SLOT__USES);
        states[i].locked = FIELD(words[i], SLOTS__SLOT__LOCKED);
    }
    return KLN_OK;
}

kln_status kln_slots_describe(kln_engine *engine, kln_slots *out) {
    TURN(at, NULL);
    kln_slots found;
    kln_wipe(&found, sizeof found);
    kln_status status = out ? take_turn(&at, engine) : KLN_ERR_ARGUMENT;
    if (status != KLN_ERR_NO_SLOTS) {
        uint32_t entropy;
        KLN_TRY(status);
        KLN_TRY(read_states(&at, found.slot));
        KLN_TRY(kln_get_word(at.device, AT(entropy), &entropy));
        found.count = at.slots;
        found.has_entropy = FIELD(entropy, ENTROPY__READY);
    }
    kln_copy(out, &found, sizeof found);
    return KLN_OK;
}

static bool are_uses(unsigned uses) {
    uses &= ~(unsigned)KLN_SLOT_LOCK;
    return uses && uses <= (KLN_SLOT_LONG_TERM | KLN_SLOT_EPHEMERAL);
}

static uint32_t new_key_fields(unsigned slot, unsigned uses) {
    return COMMAND(SLOT, slot) | COMMAND(USES, uses & ~(unsigned)KLN_SLOT_LOCK) |
           COMMAND(LOCK, !!(uses & KLN_SLOT_LOCK));
}

static kln_status give_key(kln_slot_key *out, unsigned slot, const kln_point *public_key) {
    out->slot = slot;
    kln_copy(&out->public_key, public_key, sizeof *public_key);
    return KLN_OK;
}

kln_status kln_slot_generate(kln_engine *engine, const kln_curve *curve, kln_slot_key *out,
                             unsigned slot, unsigned uses, const kln_random *seed) {
    if (!curve || !out || !are_uses(uses))
        return KLN_ERR_ARGUMENT;
    TURN(at, curve);
    KLN_WIPED(kln_point) bits;
    kln_point public_key;
    KLN_TRY(draw(curve, &bits, seed));
    KLN_TRY(take_turn_for(&at, engine, slot));
    uint32_t command =
        KLN_COMMAND_GENERATE | new_key_fields(slot, uses) | COMMAND(SEEDED, seed != NULL);
    KLN_TRY(run(&at, &public_key, command, NULL, 0, NULL, seed ? &bits : NULL));
    return give_key(out, slot, &public_key);
}

/* The core checks the key's range; here it need only fit its row. */
static kln_status load(const turn *at, kln_point *public_key, unsigned slot, unsigned uses,
                       const uint8_t *d, size_t d_len) {
    if (d_len > KLN_MAX_FIELD_BYTES)
        return KLN_ERR_KEY;
    uint8_t padding = 0;
    for (; d_len > at->curve->field_bytes; d_len--)
        padding |= *d++;
    if (kln_reveal(padding))
        return KLN_ERR_KEY;
    return run(at, public_key, KLN_COMMAND_LOAD | new_key_fields(slot, uses), d, d_len, NULL, NULL);
}

kln_status kln_slot_load(kln_engine *engine, const kln_curve *curve, kln_slot_key *out,
                         unsigned slot, unsigned uses, const uint8_t *d, size_t d_len) {
    if (!out || !d || !are_uses(uses))
        return KLN_ERR_ARGUMENT;
    TURN(at, curve);
    kln_point public_key;
    KLN_TRY(take_turn_for(&at, engine, slot));
    KLN_TRY(load(&at, &public_key, slot, uses, d, d_len));
    return give_key(out, slot, &public_key);
}

static kln_status ask(kln_engine *engine, const kln_curve *curve, kln_point *answer, uint32_t code,
                      unsigned slot) {
    TURN(at, curve);
    KLN_TRY(take_turn_for(&at, engine, slot));
    return run_on_slot(&at, answer, code, slot);
}

kln_status kln_slot_open(kln_engine *engine, const kln_curve *curve, kln_slot_key *out,
                         unsigned slot) {
    kln_point public_key;
    KLN_TRY(out ? ask(engine, curve, &public_key, KLN_COMMAND_PUBLIC_KEY, slot) : KLN_ERR_ARGUMENT);
    return give_key(out, slot, &public_key);
}

kln_status kln_slot_check(kln_engine *engine, const kln_curve *curve, const kln_slot_key *key) {
    TURN(at, curve);
    return take_turn_with(&at, engine, key);
}

kln_status kln_slot_erase(kln_engine *engine, const kln_curve *curve, unsigned slot) {
    kln_point nothing;
    return ask(engine, curve, &nothing, KLN_COMMAND_ERASE, slot);
}

kln_status kln_slot_lock(kln_engine *engine, const kln_curve *curve, unsigned slot) {
    kln_point nothing;
    return ask(engine, curve, &nothing, KLN_COMMAND_LOCK, slot);
}

/* ---- Signing ---- */

static kln_status sign(kln_engine *engine, const kln_curve *curve, uint8_t *signature, size_t *len,
                       const kln_slot_key *key, const uint8_t *digest, size_t digest_len,
                       bool hedged, const kln_point *bits) {
    if (!curve || !digest || !digest_len)
        return KLN_ERR_ARGUMENT;
    TURN(at, curve);
    const size_t width = curve->order_bytes;
    kln_bytes e;
    kln_point numbers;
    KLN_TRY(kln_check_room(signature, len, 2 * width));
    KLN_TRY(take_turn_with(&at, engine, key));
    size_t e_len = kln_leftmost_bits(curve, e, digest, digest_len);
    uint32_t command = KLN_COMMAND_SIGN | COMMAND(SLOT, key->slot) | COMMAND(HEDGED, hedged);
    KLN_TRY(run(&at, &numbers, command, e, e_len, NULL, bits));
    kln_words_to_bytes(signature, width, numbers.x);
    kln_words_to_bytes(signature + width, width, numbers.y);
    *len = 2 * width;
    return KLN_OK;
}

kln_status kln_slot_sign(kln_engine *engine, const kln_curve *curve, uint8_t *signature,
                         size_t *len, const kln_slot_key *key, const uint8_t *digest,
                         size_t digest_len) {
    kln_status status = sign(engine, curve, signature, len, key, digest, digest_len, false, NULL);
    /* Only a hardened core wants entropy for this. */
    return status == KLN_ERR_NO_ENTROPY ? KLN_ERR_DETERMINISTIC : status;
}

kln_status kln_slot_sign_randomized(kln_engine *engine, const kln_curve *curve, uint8_t *signature,
                                    size_t *len, const kln_slot_key *key, const uint8_t *digest,
                                    size_t digest_len, const kln_random *random) {
    KLN_WIPED(kln_point) bits;
    KLN_TRY(curve ? draw(curve, &bits, random) : KLN_ERR_ARGUMENT);
    return sign(engine, curve, signature, len, key, digest, digest_len, true,
                random ? &bits : NULL);
}

/* ---- Key agreement ---- */

/* Runs a command that gives a shared point, and writes `coordinates` of it. */
static kln_status agree(const turn *at, uint8_t *secret, size_t *len, size_t coordinates,
                        uint32_t command, const kln_point *p, const kln_point *q) {
    if (p->infinity || (q && q->infinity))
        return KLN_ERR_INFINITY;
    const size_t width = at->curve->field_bytes;
    KLN_WIPED(kln_point) shared;
    KLN_TRY(run(at, &shared, command, NULL, 0, p, q));
    if (shared.infinity)
        return KLN_ERR_INFINITY;
    kln_words_to_bytes(secret, width, shared.x);
    if (coordinates == 2)
        kln_words_to_bytes(secret + width, width, shared.y);
    *len = coordinates * width;
    return KLN_OK;
}

kln_status kln_slot_ecdh(kln_engine *engine, const kln_curve *curve, uint8_t *secret, size_t *len,
                         const kln_slot_key *key, const kln_point *peer, unsigned flags) {
    if (!curve || !peer || flags & ~(unsigned)(KLN_ECDH_COFACTOR | KLN_ECDH_WHOLE_POINT))
        return KLN_ERR_ARGUMENT;
    TURN(at, curve);
    const size_t coordinates = flags & KLN_ECDH_WHOLE_POINT ? 2 : 1;
    KLN_TRY(kln_check_room(secret, len, coordinates * curve->field_bytes));
    KLN_TRY(take_turn_with(&at, engine, key));
    uint32_t command = KLN_COMMAND_ECDH | COMMAND(SLOT, key->slot) |
                       COMMAND(COFACTOR, !!(flags & KLN_ECDH_COFACTOR));
    return agree(&at, secret, len, coordinates, command, peer, NULL);
}

static kln_status begin_mqv(turn *at, kln_engine *engine, const uint8_t *secret, size_t *len,
                            const kln_slot_key *key, bool complete, unsigned flags) {
    if (!at->curve || !complete || flags & ~(unsigned)KLN_ECMQV_HALF_FIELD)
        return KLN_ERR_ARGUMENT;
    KLN_TRY(kln_check_room(secret, len, at->curve->field_bytes));
    return take_turn_with(at, engine, key);
}

static uint32_t mqv_command(unsigned slot, unsigned ephemeral, unsigned flags) {
    return KLN_COMMAND_ECMQV | COMMAND(SLOT, slot) | COMMAND(EPHEMERAL, ephemeral) |
           COMMAND(HALF_FIELD, !!(flags & KLN_ECMQV_HALF_FIELD));
}

kln_status kln_slot_ecmqv(kln_engine *engine, const kln_curve *curve, uint8_t *secret, size_t *len,
                          const kln_slot_key *key, const kln_slot_key *ephemeral,
                          const kln_point *peer_static, const kln_point *peer_ephemeral,
                          unsigned flags) {
    TURN(at, curve);
    bool complete = ephemeral && peer_static && peer_ephemeral;
    KLN_TRY(begin_mqv(&at, engine, secret, len, key, complete, flags));
    KLN_TRY(check_key(&at, ephemeral));
    uint32_t command = mqv_command(key->slot, ephemeral->slot, flags);
    return agree(&at, secret, len, 1, command, peer_static, peer_ephemeral);
}

static kln_status find_empty_slot(const turn *at, unsigned *slot) {
    kln_slot_state states[KLN_MAX_SLOTS];
    KLN_TRY(read_states(at, states));
    for (*slot = 0; *slot < at->slots; ++*slot)
        if (states[*slot].origin == KLN_SLOT_EMPTY)
            return KLN_OK;
    return KLN_ERR_SLOTS_FULL;
}

kln_status kln_slot_ecmqv_with_key(kln_engine *engine, const kln_curve *curve, uint8_t *secret,
                                   size_t *len, const kln_slot_key *key, const uint8_t *ephemeral_d,
                                   size_t ephemeral_len, const kln_point *peer_static,
                                   const kln_point *peer_ephemeral, unsigned flags) {
    TURN(at, curve);
    unsigned spare;
    kln_point unused;
    bool complete = ephemeral_d && peer_static && peer_ephemeral;
    KLN_TRY(begin_mqv(&at, engine, secret, len, key, complete, flags));
    KLN_TRY(find_empty_slot(&at, &spare));
    if (spare == key->slot) /* after a reset; the core would take the one key for the other */
        return KLN_ERR_SLOT_EMPTY;
    uint32_t command = mqv_command(key->slot, spare, flags);
    kln_status status = load(&at, &unused, spare, KLN_SLOT_EPHEMERAL, ephemeral_d, ephemeral_len);
    if (!status)
        status = agree(&at, secret, len, 1, command, peer_static, peer_ephemeral);
    /* Only after a success has the core erased it. A dead link is not waited for again. */
    if (status && status != KLN_ERR_TIMEOUT && status != KLN_ERR_TRANSPORT)
        run_on_slot(&at, &unused, KLN_COMMAND_ERASE, spare);
    return status;
}

static kln_status zigbee_step(void *key, kln_engine *engine, const kln_curve *curve,
                              uint8_t *secret, const uint8_t *ephemeral_d, size_t ephemeral_len,
                              const kln_point *ephemeral_public, const kln_point *peer_static,
                              const kln_point *peer_ephemeral) {
    (void)ephemeral_public; /* the core computes it */
    size_t len = curve->field_bytes;
    return kln_slot_ecmqv_with_key(engine, curve, secret, &len, key, ephemeral_d, ephemeral_len,
                                   peer_static, peer_ephemeral, 0);
}

kln_status kln_zigbee_use_slot(kln_zigbee_identity *identity, const kln_slot_key *key) {
    if (!identity || !key)
        return KLN_ERR_ARGUMENT;
    identity->private_key = NULL;
    identity->private_key_len = 0;
    identity->mqv = zigbee_step;
    identity->mqv_context = (void *)key;
    return KLN_OK;
}
