/* Certificate-based key establishment: Zigbee Smart Energy, annex C.4.2. */
#include "hmac.h"
#include "zigbee_common.h"

/* The step that an exchange waits for. A wiped one waits for none. */
enum { ENDED = 0, AWAITS_PEER, AWAITS_MAC };

KLN_DEFINE_WIPE(kln_zigbee_exchange)
KLN_DEFINE_WIPE(kln_zigbee_keys)

/* The key derivation of SEC 1, with no shared information: H(secret || counter). */
static kln_status derive_key(const kln_aes *aes, uint8_t *key, const uint8_t *secret, size_t len,
                             uint8_t counter) {
    kln_mmo mmo;
    kln_mmo_start(&mmo, aes);
    kln_mmo_update(&mmo, secret, len);
    kln_mmo_update(&mmo, (const uint8_t[]){0, 0, 0, counter}, 4);
    return kln_mmo_finish(&mmo, key);
}

static uint8_t *append(uint8_t *end, const uint8_t *bytes, size_t len) {
    kln_copy(end, bytes, len);
    return end + len;
}

/* Over a byte that tells the two MACs apart, both subjects and both ephemeral keys. */
static kln_status authenticate(const kln_hmac *key, uint8_t *mac, uint8_t tag,
                               const kln_zigbee_party *sender, const kln_zigbee_party *recipient,
                               size_t point_len) {
    uint8_t message[1 + 2 * sizeof(kln_zigbee_party)], *end = append(message, &tag, 1);
    end = append(end, sender->subject, sizeof sender->subject);
    end = append(end, recipient->subject, sizeof recipient->subject);
    end = append(end, sender->ephemeral_data, point_len);
    end = append(end, recipient->ephemeral_data, point_len);
    return kln_hmac_of(key, mac, message, (size_t)(end - message)) ? KLN_OK : KLN_ERR_AES;
}

kln_status kln_zigbee_derive(const kln_curve *curve, kln_zigbee_keys *out, const uint8_t *secret,
                             const kln_zigbee_party *initiator, const kln_zigbee_party *responder,
                             const kln_aes *aes) {
    if (!curve || !out || !secret || !initiator || !responder)
        return KLN_ERR_ARGUMENT;
    if (!kln_zigbee_suite(curve))
        return KLN_ERR_SUITE;
    KLN_WIPED(kln_zigbee_keys) keys;
    KLN_WIPED(kln_hmac) hmac;
    kln_hash mmo = kln_aes_mmo(aes);
    size_t point_len = kln_zigbee_point_bytes(curve);
    KLN_TRY(derive_key(aes, keys.mac_key, secret, curve->field_bytes, 1));
    KLN_TRY(derive_key(aes, keys.link_key, secret, curve->field_bytes, 2));
    kln_hmac_set_key(&hmac, &mmo, keys.mac_key);
    KLN_TRY(
        authenticate(&hmac, keys.mac[KLN_ZIGBEE_INITIATOR], 2, initiator, responder, point_len));
    KLN_TRY(
        authenticate(&hmac, keys.mac[KLN_ZIGBEE_RESPONDER], 3, responder, initiator, point_len));
    kln_copy(out, &keys, sizeof keys);
    return KLN_OK;
}

static kln_status read_own_certificate(const kln_curve *curve, kln_zigbee_fields *out,
                                       const kln_zigbee_identity *identity) {
    return kln_zigbee_accept(curve, out, identity->certificate, identity->certificate_len,
                             KLN_ZIGBEE_KEY_AGREEMENT);
}

kln_status kln_zigbee_start_with_key(kln_engine *engine, const kln_curve *curve,
                                     kln_zigbee_exchange *exchange, uint8_t *ephemeral_data,
                                     size_t *len, kln_zigbee_role role,
                                     const kln_zigbee_identity *identity,
                                     const uint8_t *ephemeral_d, size_t ephemeral_len) {
    if (!exchange || !identity || !identity->ca || !identity->private_key == !identity->mqv ||
        (role != KLN_ZIGBEE_INITIATOR && role != KLN_ZIGBEE_RESPONDER))
        return KLN_ERR_ARGUMENT;
    kln_zigbee_fields fields;
    KLN_TRY(read_own_certificate(curve, &fields, identity));
    size_t point_len = kln_zigbee_point_bytes(curve), d_len = curve->order_bytes;
    KLN_TRY(kln_check_room(ephemeral_data, len, point_len));

    KLN_WIPED(kln_zigbee_exchange) started;
    kln_wipe(&started, sizeof started);
    started.identity = identity;
    started.role = (uint8_t)role;
    started.step = AWAITS_PEER;
    kln_zigbee_party *own = &started.parties[role];
    kln_copy(own->subject, fields.subject, sizeof own->subject);
    KLN_TRY(kln_private_key_to_raw(curve, started.ephemeral_d, d_len, ephemeral_d, ephemeral_len,
                                   KLN_BIG_ENDIAN));
    KLN_TRY(kln_public_key(engine, curve, &started.ephemeral_public, started.ephemeral_d, d_len));
    KLN_TRY(kln_point_encode_on(engine, curve, own->ephemeral_data, &point_len,
                                &started.ephemeral_public, true));

    kln_copy(exchange, &started, sizeof started);
    kln_copy(ephemeral_data, own->ephemeral_data, point_len);
    *len = point_len;
    return KLN_OK;
}

kln_status kln_zigbee_start(kln_engine *engine, const kln_curve *curve,
                            kln_zigbee_exchange *exchange, uint8_t *ephemeral_data, size_t *len,
                            kln_zigbee_role role, const kln_zigbee_identity *identity,
                            const kln_random *random) {
    KLN_WIPED(kln_bytes) d;
    size_t d_len = sizeof d;
    KLN_TRY(kln_keygen(engine, curve, d, &d_len, NULL, random));
    return kln_zigbee_start_with_key(engine, curve, exchange, ephemeral_data, len, role, identity,
                                     d, d_len);
}

/* The only use of the long-term private key. */
static kln_status agree(kln_engine *engine, const kln_curve *curve, uint8_t *secret,
                        const kln_zigbee_exchange *exchange, const kln_point *peer_static,
                        const kln_point *peer_ephemeral) {
    const kln_zigbee_identity *identity = exchange->identity;
    size_t len = curve->field_bytes;
    if (identity->mqv)
        return identity->mqv(identity->mqv_context, engine, curve, secret, exchange->ephemeral_d,
                             curve->order_bytes, &exchange->ephemeral_public, peer_static,
                             peer_ephemeral);
    return kln_ecmqv(engine, curve, secret, &len, identity->private_key, identity->private_key_len,
                     exchange->ephemeral_d, curve->order_bytes, &exchange->ephemeral_public,
                     peer_static, peer_ephemeral, 0);
}

/* Checks whom the peer's certificate names, and notes its subject. */
static kln_status admit(const kln_curve *curve, kln_zigbee_party *peer,
                        const kln_zigbee_identity *identity, const uint8_t *certificate, size_t len,
                        const uint8_t *sender) {
    kln_zigbee_fields own, fields;
    KLN_TRY(read_own_certificate(curve, &own, identity));
    KLN_TRY(kln_zigbee_accept(curve, &fields, certificate, len, KLN_ZIGBEE_KEY_AGREEMENT));
    if (!kln_equal(fields.issuer, identity->issuer ? identity->issuer : own.issuer,
                   sizeof own.issuer))
        return KLN_ERR_ISSUER;
    if (sender && !kln_equal(fields.subject, sender, sizeof fields.subject))
        return KLN_ERR_SUBJECT;
    /* An echo of our messages would fail at its MAC too, but with less to tell. */
    if (kln_equal(certificate, identity->certificate, len))
        return KLN_ERR_OWN_CERTIFICATE;
    kln_copy(peer->subject, fields.subject, sizeof peer->subject);
    return KLN_OK;
}

static kln_status receive(kln_engine *engine, const kln_curve *curve, kln_zigbee_exchange *exchange,
                          uint8_t *mac, const uint8_t *certificate, size_t certificate_len,
                          const uint8_t *ephemeral_data, size_t ephemeral_len,
                          const uint8_t *sender) {
    if (!mac)
        return KLN_ERR_ARGUMENT;
    if (exchange->step != AWAITS_PEER)
        return KLN_ERR_STEP;
    const kln_zigbee_identity *identity = exchange->identity;
    kln_zigbee_party *parties = exchange->parties, *peer = &parties[!exchange->role];
    kln_point peer_static, peer_ephemeral;
    KLN_TRY(admit(curve, peer, identity, certificate, certificate_len, sender));
    KLN_TRY(kln_zigbee_public_key(engine, curve, &peer_static, certificate, certificate_len,
                                  identity->ca, identity->ca_len, 0, identity->aes));
    KLN_TRY(kln_zigbee_read_point(engine, curve, &peer_ephemeral, ephemeral_data, ephemeral_len));
    kln_copy(peer->ephemeral_data, ephemeral_data, ephemeral_len);

    KLN_WIPED(kln_bytes) secret;
    KLN_WIPED(kln_zigbee_keys) keys;
    KLN_TRY(agree(engine, curve, secret, exchange, &peer_static, &peer_ephemeral));
    KLN_TRY(kln_zigbee_derive(curve, &keys, secret, &parties[KLN_ZIGBEE_INITIATOR],
                              &parties[KLN_ZIGBEE_RESPONDER], identity->aes));
    kln_wipe(exchange->ephemeral_d, sizeof exchange->ephemeral_d);
    kln_copy(exchange->link_key, keys.link_key, KLN_AES_BYTES);
    kln_copy(exchange->peer_mac, keys.mac[!exchange->role], KLN_AES_BYTES);
    exchange->step = AWAITS_MAC;
    kln_copy(mac, keys.mac[exchange->role], KLN_AES_BYTES);
    kln_declassify(mac, KLN_AES_BYTES);
    return KLN_OK;
}

kln_status kln_zigbee_receive(kln_engine *engine, const kln_curve *curve,
                              kln_zigbee_exchange *exchange, uint8_t *mac,
                              const uint8_t *certificate, size_t certificate_len,
                              const uint8_t *ephemeral_data, size_t ephemeral_len,
                              const uint8_t *sender) {
    if (!exchange)
        return KLN_ERR_ARGUMENT;
    kln_status status = receive(engine, curve, exchange, mac, certificate, certificate_len,
                                ephemeral_data, ephemeral_len, sender);
    if (status)
        kln_wipe(exchange, sizeof *exchange);
    return status;
}

kln_status kln_zigbee_confirm(kln_zigbee_exchange *exchange, uint8_t *link_key,
                              const uint8_t *peer_mac, size_t len) {
    if (!exchange)
        return KLN_ERR_ARGUMENT;
    kln_status status = KLN_OK;
    if (!link_key || (len && !peer_mac))
        status = KLN_ERR_ARGUMENT;
    else if (exchange->step != AWAITS_MAC)
        status = KLN_ERR_STEP;
    else if (len != KLN_AES_BYTES || !kln_reveal(kln_equal(peer_mac, exchange->peer_mac, len)))
        status = KLN_ERR_MAC;
    else
        kln_copy(link_key, exchange->link_key, KLN_AES_BYTES);
    kln_wipe(exchange, sizeof *exchange);
    return status;
}
