/* Runs every protocol with its secrets marked undefined, so that Valgrind or MemorySanitizer
 * reports any branch or address that depends on one. With the argument "leak" it also misuses a
 * secret, as a control. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <kleinian.h>

#include "core/engine.h"
#include "core/secret.h"

#ifdef MEMORY_SANITIZER
#include <sanitizer/msan_interface.h>
#define HIDE __msan_poison
#define REVEAL __msan_unpoison
static bool is_hidden(const uint8_t *byte) {
    return __msan_test_shadow(byte, 1) == 0;
}
#else
#include <valgrind/memcheck.h>
#define HIDE (void)VALGRIND_MAKE_MEM_UNDEFINED
#define REVEAL (void)VALGRIND_MAKE_MEM_DEFINED
static bool is_hidden(const uint8_t *byte) {
    uint8_t bits = 0;
    return VALGRIND_GET_VBITS(byte, &bits, 1) == 1 && bits;
}
#endif

#define CHECK(call) ((call) == KLN_OK ? (void)0 : (puts(#call " failed"), exit(2)))

void kln_declassify(const void *memory, size_t len) {
    REVEAL(memory, len);
}

static bool fill_secret(void *context, uint8_t *out, size_t len) {
    (void)context;
    for (size_t i = 0; i < len; i++)
        out[i] = (uint8_t)rand();
    HIDE(out, len);
    return true;
}

static void require_secret(const uint8_t *bytes, size_t len) {
    if (!is_hidden(bytes + len - 1)) {
        puts("a secret is not being followed");
        exit(2);
    }
}

/* The software under the name of a device, so that a signature gets a device's check. */
static kln_status accepts(kln_engine *engine, const kln_curve *curve) {
    (void)engine, (void)curve;
    return KLN_OK;
}

static const kln_method *method_at(kln_engine *engine, const kln_curve *curve, size_t index) {
    (void)engine;
    return kln_software()->ops->method(kln_software(), curve, index);
}

static kln_status run_in_software(kln_engine *engine, const kln_job *job, kln_point *out) {
    (void)engine;
    kln_point p = *job->p; /* the software may branch on a point, where a core does not */
    kln_job copy = *job;
    copy.p = &p;
    REVEAL(&p, sizeof p);
    return kln_software()->ops->run(kln_software(), &copy, out);
}

static const kln_engine_ops as_device = {
    .name = "device", .accepts = accepts, .method = method_at, .run = run_in_software};

static bool digest_with_sha256(void *context, uint8_t *out, const uint8_t *data, size_t len) {
    (void)context;
    return kln_sha256()->digest(kln_sha256()->context, out, data, len);
}

/* In place of AES, whose time is the caller's affair. */
static bool mix(void *context, uint8_t *out, const uint8_t *key, const uint8_t *block) {
    (void)context;
    for (size_t i = 0; i < KLN_AES_BYTES; i++)
        out[i] = (uint8_t)(key[i] + 3 * block[(i + 1) % KLN_AES_BYTES]);
    return true;
}

/* Issues two certificates, and has their holders establish a key. */
static void run_zigbee(kln_engine *engine, const kln_curve *curve) {
    const kln_random random = {fill_secret, NULL};
    const kln_aes aes = {mix, NULL};
    const kln_hash mmo = kln_aes_mmo(&aes);
    kln_zigbee_fields fields = {.key_usage = KLN_ZIGBEE_KEY_AGREEMENT};
    uint8_t d[KLN_MAX_FIELD_BYTES], r[KLN_MAX_FIELD_BYTES], ca[KLN_ZIGBEE_MAX_POINT_BYTES];
    uint8_t certificates[2][KLN_ZIGBEE_MAX_CERTIFICATE_BYTES], keys[2][KLN_MAX_FIELD_BYTES];
    size_t n = sizeof d, point_len = sizeof ca, len = sizeof *certificates;
    kln_point q;
    CHECK(kln_keygen(engine, curve, d, &n, &q, &random));
    CHECK(kln_point_encode_on(engine, curve, ca, &point_len, &q, true));

    kln_zigbee_identity identities[2];
    kln_zigbee_exchange sides[2];
    uint8_t data[2][KLN_ZIGBEE_MAX_POINT_BYTES], macs[2][KLN_AES_BYTES], key[KLN_AES_BYTES];
    for (int i = 0; i < 2; i++) {
        uint8_t digest[KLN_AES_BYTES];
        fields.subject[0] = (uint8_t)i;
        CHECK(kln_zigbee_issue(engine, curve, certificates[i], &len, r, &n, &fields, &q, d, n, &aes,
                               &random));
        mmo.digest(mmo.context, digest, certificates[i], len);
        CHECK(kln_ecqv_private_key(curve, keys[i], &n, d, n, r, n, digest, sizeof digest));
        identities[i] = (kln_zigbee_identity){&aes, certificates[i], len, ca,   point_len,
                                              NULL, keys[i],         n,   NULL, NULL};
        CHECK(kln_zigbee_start(engine, curve, &sides[i], data[i], &point_len, i, &identities[i],
                               &random));
    }
    for (int i = 0; i < 2; i++)
        CHECK(kln_zigbee_receive(engine, curve, &sides[i], macs[i], certificates[!i], len, data[!i],
                                 point_len, NULL));
    require_secret(sides[0].peer_mac, KLN_AES_BYTES); /* so its comparison is watched */
    for (int i = 0; i < 2; i++)
        CHECK(kln_zigbee_confirm(&sides[i], key, macs[!i], KLN_AES_BYTES));
    require_secret(key, sizeof key);
}

static void run(kln_engine *engine, const kln_curve *curve, bool leak) {
    const kln_random random = {fill_secret, NULL};
    const kln_hash *hash = kln_sha256();
    const uint8_t digest[32] = {1, 2, 3};
    uint8_t d[KLN_MAX_FIELD_BYTES], e[KLN_MAX_FIELD_BYTES], out[KLN_MAX_SIGNATURE_BYTES];
    size_t n = sizeof d, len;
    kln_point q, ephemeral;

    CHECK(kln_keygen(engine, curve, d, &n, &q, &random));
    CHECK(kln_keygen(engine, curve, e, &n, &ephemeral, &random));
    require_secret(d, n);
    if (leak && d[n - 1] & 1)
        puts("odd");
    CHECK(kln_key_pair_check(engine, curve, d, n, &q));

    CHECK(kln_private_key_to_raw(curve, out, sizeof d, d, n, KLN_LITTLE_ENDIAN));
    CHECK(kln_private_key_from_raw(curve, d, &n, out, sizeof d, KLN_LITTLE_ENDIAN));

    len = sizeof out;
    CHECK(kln_ecdh(engine, curve, out, &len, d, n, &ephemeral,
                   KLN_ECDH_COFACTOR | KLN_ECDH_WHOLE_POINT));
    require_secret(out, len);
    CHECK(kln_ecmqv(engine, curve, out, &len, d, n, e, n, &ephemeral, &q, &q, 0));
    require_secret(out, len);
    CHECK(kln_ecqv_private_key(curve, out, &len, d, n, e, n, digest, sizeof digest));
    require_secret(out, len);

    len = sizeof out;
    CHECK(kln_ecdsa_sign(engine, curve, out, &len, d, n, digest, sizeof digest, hash));
    CHECK(kln_ecdsa_sign_randomized(engine, curve, out, &len, d, n, digest, sizeof digest, hash,
                                    &random));
    CHECK(kln_ecdsa_sign_randomized(engine, curve, out, &len, d, n, digest, sizeof digest, NULL,
                                    &random));
    CHECK(kln_ecdsa_verify(engine, curve, out, len, &q, digest, sizeof digest));

    /* A caller's own hash takes another way through HMAC, and a device adds a check. */
    const kln_hash own = {digest_with_sha256, NULL, 32, 64};
    kln_engine device = {&as_device};
    CHECK(kln_ecdsa_sign(&device, curve, out, &len, d, n, digest, sizeof digest, &own));
    if (curve == kln_zigbee_curve(1) || curve == kln_zigbee_curve(2))
        run_zigbee(engine, curve);
}

int main(int argc, char **argv) {
    bool leak = argc > 1 && !strcmp(argv[1], "leak");
    size_t count = 0;
    while (count < (leak ? 1 : SIZE_MAX) && kln_curve_at(count))
        run(kln_software(), kln_curve_at(count++), leak);
    printf("%zu curves\n", count);
    return 0;
}
