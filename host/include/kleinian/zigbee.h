/* Zigbee Smart Energy: its certificates, its certificate-based key establishment, and AES-MMO.
 *
 * The curve names the suite: K-163 is suite 1, and K-283 suite 2. Any other gives KLN_ERR_SUITE.
 * Certificates, ephemeral data and MACs are the bytes of the Key Establishment cluster's commands.
 * An address is an IEEE address as a certificate has it, most significant byte first, which is the
 * reverse of its order in a frame's header.
 *
 * All is freestanding but kln_system_aes. What protocol.h says of *len and of time holds here. */
#ifndef KLEINIAN_ZIGBEE_H
#define KLEINIAN_ZIGBEE_H

#include "protocol.h"

#define KLN_AES_BYTES 16 /* of a block, and so of a digest, a MAC and a link key */
#define KLN_ZIGBEE_ADDRESS_BYTES 8
#define KLN_ZIGBEE_MAX_POINT_BYTES 37       /* 22 in suite 1 */
#define KLN_ZIGBEE_MAX_CERTIFICATE_BYTES 74 /* 48 in suite 1 */

/* ---- AES and the hash AES-MMO ---- */

/* Encrypts one block with AES-128, and returns false if it fails. The three arrays never overlap.
 * Key and block can be secret, so its time must depend on neither. */
typedef struct {
    bool (*encrypt)(void *context, uint8_t *out, const uint8_t *key, const uint8_t *block);
    void *context;
} kln_aes;

/* From the system's libcrypto, which is loaded on first use; NULL if there is none. */
KLN_API const kln_aes *kln_system_aes(void);

/* AES-MMO as a kln_hash, which keeps the pointer `aes`. To sign or verify as Zigbee does, give its
 * digest to kln_ecdsa_sign or kln_ecdsa_verify. */
KLN_API kln_hash kln_aes_mmo(const kln_aes *aes);

/* The same in pieces, for a message that is not in memory at once, such as a firmware image.
 * The members are private. */
typedef struct kln_mmo {
    const kln_aes *aes;
    uint8_t state[KLN_AES_BYTES], block[KLN_AES_BYTES];
    uint32_t length;
    kln_status status;
} kln_mmo;

KLN_API void kln_mmo_start(kln_mmo *mmo, const kln_aes *aes);
KLN_API void kln_mmo_update(kln_mmo *mmo, const uint8_t *data, size_t len);

/* Writes KLN_AES_BYTES and wipes `mmo`. Reports the first failure of the three calls, which is
 * KLN_ERR_TOO_LONG for a message of 2^29 bytes or more. */
KLN_API kln_status kln_mmo_finish(kln_mmo *mmo, uint8_t *digest);

/* ---- Certificates ---- */

/* Bits of a key usage. */
enum { KLN_ZIGBEE_KEY_AGREEMENT = 8, KLN_ZIGBEE_DIGITAL_SIGNATURE = 128 };

/* What a certificate says. A member that its suite lacks is zero, except the key usage: a key of
 * suite 1 serves for both. */
typedef struct kln_zigbee_fields {
    uint64_t valid_from; /* suite 2: Unix time, below 2^40 */
    uint32_t valid_for;  /* suite 2: seconds from then on; UINT32_MAX is for ever */
    uint8_t subject[KLN_ZIGBEE_ADDRESS_BYTES], issuer[KLN_ZIGBEE_ADDRESS_BYTES];
    uint8_t serial[8];      /* suite 2 */
    uint8_t attributes[10]; /* suite 1: the profile's identifier, and data of the maker's */
    uint8_t key_usage;
    uint8_t suite;                                      /* 1 or 2 */
    uint8_t reconstruction[KLN_ZIGBEE_MAX_POINT_BYTES]; /* a compressed point */
} kln_zigbee_fields;

/* The curve of suite 1 or 2. NULL for another number, or if this build lacks the curve. */
KLN_API const kln_curve *kln_zigbee_curve(unsigned suite);

/* Reads a certificate of either suite. Its point is checked where it is used. */
KLN_API kln_status kln_zigbee_parse(kln_zigbee_fields *out, const uint8_t *certificate, size_t len);

/* The subject's public key. `ca` is the public key of the certificate authority, compressed.
 * KLN_ERR_KEY_USAGE unless the certificate allows all of `usage`.
 *
 * An implicit certificate holds no signature, so a forged one gives a key too: one whose private
 * half nobody knows. Only a right MAC or signature proves the certificate. */
KLN_API kln_status kln_zigbee_public_key(kln_engine *engine, const kln_curve *curve, kln_point *out,
                                         const uint8_t *certificate, size_t len, const uint8_t *ca,
                                         size_t ca_len, unsigned usage, const kln_aes *aes);

/* Acts as an authority with the private key `ca_d`, for tests. It certifies `request`, a public key
 * of the subject's, under `fields`, whose suite and reconstruction are not read. The subject gives
 * `contribution` and the certificate's AES-MMO digest to kln_ecqv_private_key. */
KLN_API kln_status kln_zigbee_issue(kln_engine *engine, const kln_curve *curve,
                                    uint8_t *certificate, size_t *len, uint8_t *contribution,
                                    size_t *contribution_len, const kln_zigbee_fields *fields,
                                    const kln_point *request, const uint8_t *ca_d, size_t ca_d_len,
                                    const kln_aes *aes, const kln_random *random);

/* ---- Key establishment: start, receive, confirm ---- */

typedef enum { KLN_ZIGBEE_INITIATOR = 0, KLN_ZIGBEE_RESPONDER = 1 } kln_zigbee_role;

/* The one step that needs the long-term private key: kln_ecmqv with no flags, less that key.
 * It writes field_bytes to `secret`. A status other than KLN_OK ends the exchange. */
typedef kln_status kln_mqv_step(void *context, kln_engine *engine, const kln_curve *curve,
                                uint8_t *secret, const uint8_t *ephemeral_d, size_t ephemeral_len,
                                const kln_point *ephemeral_public, const kln_point *peer_static,
                                const kln_point *peer_ephemeral);

/* Who this side is, and whom it trusts. It, and all that it points to, must outlive the exchange.
 */
typedef struct kln_zigbee_identity {
    const kln_aes *aes;
    const uint8_t *certificate;
    size_t certificate_len;

    /* The authority of the peer's certificate: its public key, compressed, and its address.
     * An `issuer` of NULL stands for the issuer of this side's own certificate. */
    const uint8_t *ca;
    size_t ca_len;
    const uint8_t *issuer;

    /* Either the private key, or the step of whatever holds it. The other is NULL. */
    const uint8_t *private_key;
    size_t private_key_len;
    kln_mqv_step *mqv;
    void *mqv_context;
} kln_zigbee_identity;

/* What follows from the shared secret. The standard's names are MacKey, KeyData, MACU and MACV. */
typedef struct kln_zigbee_keys {
    uint8_t mac_key[KLN_AES_BYTES], link_key[KLN_AES_BYTES];
    uint8_t mac[2][KLN_AES_BYTES]; /* by the role of its sender */
} kln_zigbee_keys;

/* What one side puts under the MACs. */
typedef struct kln_zigbee_party {
    uint8_t subject[KLN_ZIGBEE_ADDRESS_BYTES];
    uint8_t ephemeral_data[KLN_ZIGBEE_MAX_POINT_BYTES];
} kln_zigbee_party;

/* One side of one exchange. The members are private.
 *
 * It holds secrets. A failure of kln_zigbee_receive wipes it, as does any end of
 * kln_zigbee_confirm; further steps then give KLN_ERR_STEP. To give up, call kln_wipe on it. */
typedef struct kln_zigbee_exchange {
    const kln_zigbee_identity *identity;
    kln_point ephemeral_public;
    uint8_t ephemeral_d[KLN_ZIGBEE_MAX_POINT_BYTES - 1];
    kln_zigbee_party parties[2]; /* by role */
    uint8_t peer_mac[KLN_AES_BYTES], link_key[KLN_AES_BYTES];
    uint8_t role, step;
    uintptr_t reserved[4];
} kln_zigbee_exchange;

/* Checks this side's certificate, draws an ephemeral key, and gives the ephemeral data to send.
 * It does not check that the private key is the certificate's: kln_key_pair_check does. */
KLN_API kln_status kln_zigbee_start(kln_engine *engine, const kln_curve *curve,
                                    kln_zigbee_exchange *exchange, uint8_t *ephemeral_data,
                                    size_t *len, kln_zigbee_role role,
                                    const kln_zigbee_identity *identity, const kln_random *random);

/* The same with a given ephemeral private key, to repeat a known exchange. */
KLN_API kln_status kln_zigbee_start_with_key(kln_engine *engine, const kln_curve *curve,
                                             kln_zigbee_exchange *exchange, uint8_t *ephemeral_data,
                                             size_t *len, kln_zigbee_role role,
                                             const kln_zigbee_identity *identity,
                                             const uint8_t *ephemeral_d, size_t ephemeral_len);

/* Takes the peer's certificate and ephemeral data, and gives the MAC to send, of KLN_AES_BYTES.
 * `sender`, unless NULL, is the address that they came from, and must be the certificate's subject.
 * The time of validity is not checked, since the library has no clock. */
KLN_API kln_status kln_zigbee_receive(kln_engine *engine, const kln_curve *curve,
                                      kln_zigbee_exchange *exchange, uint8_t *mac,
                                      const uint8_t *certificate, size_t certificate_len,
                                      const uint8_t *ephemeral_data, size_t ephemeral_len,
                                      const uint8_t *sender);

/* Gives the link key, of KLN_AES_BYTES, only if the peer's MAC is right; else KLN_ERR_MAC. */
KLN_API KLN_VERDICT kln_status kln_zigbee_confirm(kln_zigbee_exchange *exchange, uint8_t *link_key,
                                                  const uint8_t *peer_mac, size_t len);

/* The last part of kln_zigbee_receive on its own, to trace an exchange. `secret` is the result of
 * ECMQV, of field_bytes. */
KLN_API kln_status kln_zigbee_derive(const kln_curve *curve, kln_zigbee_keys *out,
                                     const uint8_t *secret, const kln_zigbee_party *initiator,
                                     const kln_zigbee_party *responder, const kln_aes *aes);

#endif
