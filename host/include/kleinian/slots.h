/* Private keys that stay inside a core built with keys=N, in its slots 0 to N - 1.
 *
 * No call returns a private key. A reset empties every slot; an abort and kln_device_close do not.
 * A refused call changes no slot. After a failure of the device, a status from 64 on, the slot
 * holds its old key or the whole new one.
 *
 * The engine is a device's; any other, or a core without slots, gives KLN_ERR_NO_SLOTS. Each call
 * takes one turn at the device, as kln_mul does. All is freestanding. What protocol.h says of *len,
 * and of the forms of keys, secrets and signatures, holds here. */
#ifndef KLEINIAN_SLOTS_H
#define KLEINIAN_SLOTS_H

#include "zigbee.h"

#define KLN_MAX_SLOTS 16

/* What a key may be used for. It is chosen when the key is made, and cannot change. */
enum {
    KLN_SLOT_SIGN = 1,
    KLN_SLOT_ECDH = 2,
    KLN_SLOT_ECMQV = 4,     /* as the static key */
    KLN_SLOT_EPHEMERAL = 8, /* as the key of one ECMQV, which erases it */
    KLN_SLOT_LONG_TERM = 7, /* the first three together */
    KLN_SLOT_LOCK = 16,     /* beside a use: the key is locked from the moment that it appears */
};

/* Where a slot's key came from, and so who may know it. */
typedef enum kln_slot_origin {
    KLN_SLOT_EMPTY = 0,
    KLN_SLOT_LOADED = 1,    /* the host sent the key */
    KLN_SLOT_SEEDED = 2,    /* the host sent all the randomness, from which the key follows */
    KLN_SLOT_GENERATED = 3, /* from the core's entropy port */
} kln_slot_origin;

typedef struct kln_slot_state {
    uint8_t origin; /* a kln_slot_origin */
    uint8_t uses;
    bool locked;
} kln_slot_state;

typedef struct kln_slots {
    uint32_t count;
    bool has_entropy; /* enough has come through the entropy port to generate a key now */
    kln_slot_state slot[KLN_MAX_SLOTS];
} kln_slots;

/* Names one key in one slot. It holds no secret, and may be copied or stored. A call that takes it
 * gives KLN_ERR_SLOT_EMPTY or KLN_ERR_SLOT_CHANGED unless the slot still holds that key. */
typedef struct kln_slot_key {
    uint32_t slot;
    kln_point public_key;
} kln_slot_key;

/* ---- Filling and emptying slots ---- */

/* For an engine without slots it succeeds, with a count of 0. */
KLN_API kln_status kln_slots_describe(kln_engine *engine, kln_slots *out);

/* Has the core draw a key, which replaces the slot's unless that is locked.
 *
 * With a `seed` of NULL, the core must have entropy of its own, or the call gives
 * KLN_ERR_NO_ENTROPY. Otherwise the host's random bits are mixed in, and suffice: in a core without
 * entropy, whoever sees or guesses them can compute the key. */
KLN_API kln_status kln_slot_generate(kln_engine *engine, const kln_curve *curve, kln_slot_key *out,
                                     unsigned slot, unsigned uses, const kln_random *seed);

/* The same for a key that exists. It crosses the transport in clear. */
KLN_API kln_status kln_slot_load(kln_engine *engine, const kln_curve *curve, kln_slot_key *out,
                                 unsigned slot, unsigned uses, const uint8_t *d, size_t d_len);

/* The key that the slot holds now. */
KLN_API kln_status kln_slot_open(kln_engine *engine, const kln_curve *curve, kln_slot_key *out,
                                 unsigned slot);

/* KLN_OK if the key is still in its slot. */
KLN_API KLN_VERDICT kln_status kln_slot_check(kln_engine *engine, const kln_curve *curve,
                                              const kln_slot_key *key);

/* An empty slot may be erased again. */
KLN_API kln_status kln_slot_erase(kln_engine *engine, const kln_curve *curve, unsigned slot);

/* Until the next reset, the key can be used but neither replaced nor erased. */
KLN_API kln_status kln_slot_lock(kln_engine *engine, const kln_curve *curve, unsigned slot);

/* ---- Using a key ---- */

/* ECDSA. The nonce is RFC 6979's over SHA-256, whichever hash made the digest. The core checks the
 * signature before it releases it, and otherwise gives KLN_ERR_FAULT. */
KLN_API kln_status kln_slot_sign(kln_engine *engine, const kln_curve *curve, uint8_t *signature,
                                 size_t *len, const kln_slot_key *key, const uint8_t *digest,
                                 size_t digest_len);

/* The same with additional data in the nonce: from the core's entropy port, and from `random`
 * unless that is NULL. With neither it gives KLN_ERR_NO_ENTROPY. Bad randomness does no harm. */
KLN_API kln_status kln_slot_sign_randomized(kln_engine *engine, const kln_curve *curve,
                                            uint8_t *signature, size_t *len,
                                            const kln_slot_key *key, const uint8_t *digest,
                                            size_t digest_len, const kln_random *random);

/* As kln_ecdh, with its flags. */
KLN_API kln_status kln_slot_ecdh(kln_engine *engine, const kln_curve *curve, uint8_t *secret,
                                 size_t *len, const kln_slot_key *key, const kln_point *peer,
                                 unsigned flags);

/* As kln_ecmqv, with its flags. A success erases `ephemeral`, unless that is `key` itself, as for
 * the responder of the one-pass scheme. */
KLN_API kln_status kln_slot_ecmqv(kln_engine *engine, const kln_curve *curve, uint8_t *secret,
                                  size_t *len, const kln_slot_key *key,
                                  const kln_slot_key *ephemeral, const kln_point *peer_static,
                                  const kln_point *peer_ephemeral, unsigned flags);

/* The same with an ephemeral key that the host has. It borrows an empty slot for the time of the
 * call, and gives KLN_ERR_SLOTS_FULL if there is none. */
KLN_API kln_status kln_slot_ecmqv_with_key(kln_engine *engine, const kln_curve *curve,
                                           uint8_t *secret, size_t *len, const kln_slot_key *key,
                                           const uint8_t *ephemeral_d, size_t ephemeral_len,
                                           const kln_point *peer_static,
                                           const kln_point *peer_ephemeral, unsigned flags);

/* Makes `key` the private key of a Zigbee identity, through kln_slot_ecmqv_with_key. The identity
 * keeps the pointer. */
KLN_API kln_status kln_zigbee_use_slot(kln_zigbee_identity *identity, const kln_slot_key *key);

#endif
