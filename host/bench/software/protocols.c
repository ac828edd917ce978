/* ECDH, signing and verification: by the library, singly and in batches, by OpenSSL, and by OpenSSL
 * through the provider. The library's single ECDH decodes the peer's key every time, and its
 * signatures include RFC 6979 with SHA-256. */
#include <string.h>

#include "bench.h"

enum { DIGEST_BYTES = 32 };

typedef struct {
    kln_engine *engine;
    const workload *work;
    size_t width, signature_len;
    uint8_t peer[KLN_MAX_POINT_BYTES], digests[BATCH][DIGEST_BYTES];
    uint8_t signatures[BATCH * KLN_MAX_SIGNATURE_BYTES]; /* by the workload's first scalars */
    size_t peer_len;
} party;

static void require(kln_status status) {
    if (status)
        fail("a protocol", kln_status_string(status));
}

static void agree(const party *p, uint8_t secret[KLN_MAX_FIELD_BYTES], const uint8_t *d,
                  const uint8_t *sec1, size_t len) {
    kln_point peer;
    require(kln_point_decode_on(p->engine, p->work->curve, &peer, sec1, len));
    require(kln_ecdh(p->engine, p->work->curve, secret, &(size_t){KLN_MAX_FIELD_BYTES}, d, p->width,
                     &peer, 0));
}

static void derive(const void *argument, size_t first, size_t count) {
    const party *p = argument;
    uint8_t secret[KLN_MAX_FIELD_BYTES];
    for (size_t i = first; i < first + count; i++)
        agree(p, secret, p->work->scalars[i % SCALARS], p->peer, p->peer_len);
}

/* The digest changes, since it decides how many nonces RFC 6979 discards. */
static void sign(const void *argument, size_t first, size_t count) {
    const party *p = argument;
    uint8_t signature[KLN_MAX_SIGNATURE_BYTES];
    for (size_t i = first; i < first + count; i++) {
        size_t digest[DIGEST_BYTES / sizeof i] = {i};
        require(kln_ecdsa_sign(p->engine, p->work->curve, signature, &(size_t){sizeof signature},
                               p->work->scalars[0], p->width, (uint8_t *)digest, sizeof digest,
                               kln_sha256()));
    }
}

static void verify(const void *argument, size_t first, size_t count) {
    const party *p = argument;
    for (size_t i = first % BATCH; count--; i = (i + 1) % BATCH)
        require(kln_ecdsa_verify(p->engine, p->work->curve, p->signatures + i * p->signature_len,
                                 p->signature_len, &p->work->points[i], p->digests[i],
                                 DIGEST_BYTES));
}

static void derive_batches(const void *argument, size_t first, size_t count) {
    const party *p = argument;
    uint8_t secrets[BATCH * KLN_MAX_FIELD_BYTES];
    for ((void)first; count--;)
        require(kln_ecdh_batch(p->engine, p->work->curve, secrets, &(size_t){sizeof secrets}, NULL,
                               p->work->batch_scalars, p->width, p->work->points, BATCH, 0));
}

static void verify_batches(const void *argument, size_t first, size_t count) {
    const party *p = argument;
    for ((void)first; count--;)
        require(kln_ecdsa_verify_batch(p->engine, p->work->curve, NULL, p->signatures,
                                       p->signature_len, p->work->points, p->digests[0],
                                       DIGEST_BYTES, BATCH));
}

static void set_up(party *p, kln_engine *engine, const workload *work) {
    *p = (party){engine, work, kln_curve_field_bytes(work->curve),
                 2 * kln_curve_order_bytes(work->curve), .peer_len = sizeof p->peer};
    require(kln_point_encode(work->curve, p->peer, &p->peer_len, &work->p, false));
    fill_randomly(p->digests, sizeof p->digests);
    for (size_t i = 0; i < BATCH; i++)
        require(kln_ecdsa_sign(engine, work->curve, p->signatures + i * p->signature_len,
                               &p->signature_len, work->scalars[i], p->width, p->digests[i],
                               DIGEST_BYTES, kln_sha256()));
}

static bool open_and_compare(openssl_party *theirs, const party *ours, void *provider) {
    openssl_close_party(theirs);
    if (!openssl_open_party(theirs, ours->work->curve, provider))
        return false;
    uint8_t secret[KLN_MAX_FIELD_BYTES];
    agree(ours, secret, theirs->d, theirs->peer, theirs->peer_len);
    if (memcmp(secret, theirs->secret, ours->width))
        fail("ECDH", "the secret differs from OpenSSL's");
    return true;
}

static const struct {
    const char *name;
    timed_work *single, *batch, *openssl;
    bool constant_time;
} operations[] = {
    {"ECDH", derive, derive_batches, openssl_derive, true},
    {"sign", sign, NULL, openssl_sign, true},
    {"verify", verify, verify_batches, openssl_verify, false},
};

static const timed *add(plan *all, figure line, const char *method, const timed *time) {
    line.method = method;
    line.time = time;
    plan_line(all, line);
    return time;
}

void plan_protocols(plan *all, const settings *options, const workload *work, const timed *kg) {
    static party ours;
    static openssl_party plain, provided;
    set_up(&ours, options->engines[0], work);
    bool compared = open_and_compare(&plain, &ours, NULL);
    if (options->provider && !open_and_compare(&provided, &ours, options->provider))
        fail("the provider", "it made no key");

    for (size_t i = 0; i < sizeof operations / sizeof *operations; i++) {
        figure line = {"protocol",
                       kln_curve_name(work->curve),
                       operations[i].name,
                       .backend = "OpenSSL",
                       .ratio_to = "OpenSSL",
                       .constant_time = operations[i].constant_time};
        if (compared)
            line.against = add(all, line, "EVP", plan_case(all, operations[i].openssl, &plain, 1));
        line.backend = kln_engine_name(kln_software());
        if (options->provider)
            add(all, line, "provider", plan_case(all, operations[i].openssl, &provided, 1));
        line.backend = kln_engine_name(ours.engine);
        line.time = add(all, line, "single", plan_case(all, operations[i].single, &ours, 1));
        if (operations[i].batch) {
            add(all, line, "batch", plan_case(all, operations[i].batch, &ours, BATCH));
        } else {
            line.against = line.time, line.operation = "kG", line.ratio_to = "signing";
            add(all, line, "secret", kg);
        }
    }
}
