/* Keys, ECDH, ECDSA, ECMQV and ECQV on any engine.
 *
 * A private key is a big-endian number d with 0 < d < n. It is read at any length up to
 * KLN_MAX_FIELD_BYTES, and written at the width of n. Every public key is validated where it is
 * used. *len holds the size of its buffer, and receives the size of the output, with KLN_ERR_BUFFER
 * too.
 *
 * Time and memory addresses do not depend on private keys, nonces or shared secrets. They do depend
 * on lengths, on whether a call fails, and on how many random candidates were discarded. */
#ifndef KLEINIAN_PROTOCOL_H
#define KLEINIAN_PROTOCOL_H

#include "engine.h"

#define KLN_MAX_SIGNATURE_BYTES (2 * KLN_MAX_FIELD_BYTES)
#define KLN_MAX_HASH_BYTES 64
#define KLN_MAX_HASH_BLOCK_BYTES 144

/* ---- Callbacks. Each returns false if it fails. ---- */

typedef struct {
    bool (*fill)(void *context, uint8_t *out, size_t len);
    void *context;
} kln_random;

typedef struct {
    bool (*digest)(void *context, uint8_t *out, const uint8_t *data, size_t len);
    void *context;
    size_t size;       /* of a digest, in bytes */
    size_t block_size; /* in bytes, as HMAC uses it */
} kln_hash;

/* SHA-256, built in. It is the quickest hash to sign with, since it lets RFC 6979 hash each of its
 * keys only once. */
KLN_API const kln_hash *kln_sha256(void);

/* The operating system's random source. Hosted builds only. */
KLN_API const kln_random *kln_system_random(void);

/* "sha1", "sha224", "sha256", "sha384", "sha512", "sha3-224", "sha3-256", "sha3-384" or "sha3-512",
 * in any letter case and with or without hyphens. SHA-256 is kln_sha256; the others come from the
 * system's libcrypto, which is loaded on first use. NULL if the name is unknown or no libcrypto has
 * it. Hosted builds only. */
KLN_API const kln_hash *kln_system_hash(const char *name);

/* ---- Keys ---- */

/* Draws d uniformly. `public_key` may be NULL. */
KLN_API kln_status kln_keygen(kln_engine *engine, const kln_curve *curve, uint8_t *d, size_t *d_len,
                              kln_point *public_key, const kln_random *random);

KLN_API kln_status kln_public_key(kln_engine *engine, const kln_curve *curve, kln_point *out,
                                  const uint8_t *d, size_t d_len);

KLN_API KLN_VERDICT kln_status kln_private_key_check(const kln_curve *curve, const uint8_t *d,
                                                     size_t d_len);

/* Full validation: finite, in range, on the curve and of order n. */
KLN_API KLN_VERDICT kln_status kln_public_key_check(kln_engine *engine, const kln_curve *curve,
                                                    const kln_point *public_key);

/* Both checks above, and KLN_ERR_KEY_MISMATCH unless public_key = dG. */
KLN_API KLN_VERDICT kln_status kln_key_pair_check(kln_engine *engine, const kln_curve *curve,
                                                  const uint8_t *d, size_t d_len,
                                                  const kln_point *public_key);

/* ---- Raw keys: bare numbers, padded with zeros to a width of at most KLN_MAX_FIELD_BYTES ---- */

typedef enum { KLN_BIG_ENDIAN = 0, KLN_LITTLE_ENDIAN = 1 } kln_byte_order;

KLN_API kln_status kln_private_key_from_raw(const kln_curve *curve, uint8_t *d, size_t *d_len,
                                            const uint8_t *raw, size_t width, kln_byte_order order);
KLN_API kln_status kln_private_key_to_raw(const kln_curve *curve, uint8_t *raw, size_t width,
                                          const uint8_t *d, size_t d_len, kln_byte_order order);

/* `raw` is x and then y, of `width` bytes each. */
KLN_API kln_status kln_public_key_from_raw(const kln_curve *curve, kln_point *out,
                                           const uint8_t *raw, size_t width, kln_byte_order order);
KLN_API kln_status kln_public_key_to_raw(const kln_curve *curve, uint8_t *raw, size_t width,
                                         const kln_point *public_key, kln_byte_order order);

/* ---- Key agreement. A secret is x, big-endian, at the field's width. ---- */

enum {
    KLN_ECDH_COFACTOR = 1,   /* hdQ (SP 800-56A) in place of dQ */
    KLN_ECDH_WHOLE_POINT = 2 /* x and then y */
};

KLN_API kln_status kln_ecdh(kln_engine *engine, const kln_curve *curve, uint8_t *secret,
                            size_t *len, const uint8_t *d, size_t d_len, const kln_point *peer,
                            unsigned flags);

enum {
    /* Take half of the field's bits from x, as NIST's worked examples do. The standards, and
     * Zigbee, take half of the bits of n. */
    KLN_ECMQV_HALF_FIELD = 1
};

/* The MQV primitive of SEC 1 and SP 800-56A. In the one-pass scheme, the responder's static key
 * also stands for its ephemeral key, on both sides. */
KLN_API kln_status kln_ecmqv(kln_engine *engine, const kln_curve *curve, uint8_t *secret,
                             size_t *len, const uint8_t *static_d, size_t static_len,
                             const uint8_t *ephemeral_d, size_t ephemeral_len,
                             const kln_point *ephemeral_public, const kln_point *peer_static,
                             const kln_point *peer_ephemeral, unsigned flags);

/* ---- ECDSA. A signature is r and then s, big-endian, each at the width of n. Of a digest longer
 * than n, the leftmost bits count.
 *
 * A device's work is checked with a second request before the signature is released. If it was
 * wrong, the call gives KLN_ERR_FAULT. ---- */

/* The nonce is RFC 6979's, over `hash`: normally the function that made the digest. */
KLN_API kln_status kln_ecdsa_sign(kln_engine *engine, const kln_curve *curve, uint8_t *signature,
                                  size_t *len, const uint8_t *d, size_t d_len,
                                  const uint8_t *digest, size_t digest_len, const kln_hash *hash);

/* The nonce is drawn from `random`. With a `hash`, the draw only enters RFC 6979 as additional data
 * (its section 3.6), so that a weak source does not expose the key. With NULL, it is the nonce. */
KLN_API kln_status kln_ecdsa_sign_randomized(kln_engine *engine, const kln_curve *curve,
                                             uint8_t *signature, size_t *len, const uint8_t *d,
                                             size_t d_len, const uint8_t *digest, size_t digest_len,
                                             const kln_hash *hash, const kln_random *random);

/* KLN_OK only if it is right. Also reads r and s at the field's width. A core with key slots does
 * the whole of it, by one command. */
KLN_API KLN_VERDICT kln_status kln_ecdsa_verify(kln_engine *engine, const kln_curve *curve,
                                                const uint8_t *signature, size_t len,
                                                const kln_point *public_key, const uint8_t *digest,
                                                size_t digest_len);

/* ---- ECQV implicit certificates (SEC 4). `digest` is the hash of the whole certificate; e is its
 * leftmost floor(log2 n) bits. ---- */

/* The subject's public key, e * reconstruction + issuer. */
KLN_API kln_status kln_ecqv_public_key(kln_engine *engine, const kln_curve *curve, kln_point *out,
                                       const kln_point *reconstruction, const kln_point *issuer,
                                       const uint8_t *digest, size_t digest_len);

/* The subject's private key, e * request_d + contribution, from the private key of its request and
 * the number that the issuer sent. Confirm it with kln_key_pair_check. */
KLN_API kln_status kln_ecqv_private_key(const kln_curve *curve, uint8_t *d, size_t *d_len,
                                        const uint8_t *request_d, size_t request_len,
                                        const uint8_t *contribution, size_t contribution_len,
                                        const uint8_t *digest, size_t digest_len);

#endif
