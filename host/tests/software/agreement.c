/* Every method against the portable ladder, and the batches, from several threads that race to
 * build the tables. Buffers have their exact sizes, for AddressSanitizer. */
#include <pthread.h>

#include "program.h"

enum { THREADS = 3 };

static kln_engine *engine;
static const kln_curve *curve;
static pthread_barrier_t start;
static uint64_t rounds;

static bool same(const kln_point *a, const kln_point *b) {
    return !memcmp(a, b, sizeof *a);
}

static void check_encoding(const kln_point *p, bool compressed) {
    size_t len = 0;
    REQUIRE(kln_point_encode(curve, NULL, &len, p, compressed) == KLN_ERR_BUFFER);
    uint8_t *sec1 = malloc(len);
    kln_point decoded;
    REQUIRE(kln_point_encode(curve, sec1, &len, p, compressed) == KLN_OK);
    kln_status status = kln_point_decode_on(engine, curve, &decoded, sec1, len);
    REQUIRE(p->infinity ? status == KLN_ERR_INFINITY : status == KLN_OK && same(&decoded, p));
    free(sec1);
}

static void check_scalar(const uint8_t *k, size_t len) {
    const kln_point *g = kln_curve_generator(curve);
    kln_point expected, twice, out;
    kln_engine *portable = kln_backend_by_name("portable");
    REQUIRE(kln_mul_base_method(portable, curve, &expected, k, len, "ladder") == KLN_OK);
    twice = expected;
    REQUIRE(expected.infinity || kln_add(engine, curve, &twice, &twice, &twice) == KLN_OK);

    unsigned flags;
    const char *method;
    for (size_t i = 0; (method = kln_method_at(engine, curve, i, &flags)); i++) {
        if (flags & (KLN_METHOD_MUL | KLN_METHOD_MUL_BASE))
            REQUIRE(!kln_mul_method(engine, curve, &out, k, len, g, method) &&
                    same(&out, &expected));
        if (flags & KLN_METHOD_DOUBLE_MUL)
            REQUIRE(!kln_double_mul_method(engine, curve, &out, k, len, g, k, len, g, method) &&
                    same(&out, &twice));
    }
    if (kln_curve_is_koblitz(curve))
        REQUIRE(kln_mul_tau(engine, curve, &out, k, k, len, g, "secret") == KLN_OK);
    check_encoding(&expected, true);
    check_encoding(&expected, false);
}

/* Signs with each key and agrees with each public key, and then spoils one of each. */
static void check_protocol_batches(uint8_t *d, kln_point *keys, kln_status *each, size_t count) {
    size_t d_len = kln_curve_order_bytes(curve), width = kln_curve_field_bytes(curve);
    size_t len = count * width, signature_len = 2 * d_len;
    uint8_t *secrets = malloc(len), *signatures = malloc(count * signature_len);
    uint8_t secret[KLN_MAX_FIELD_BYTES];
    shorten_keys(d, curve);
    REQUIRE(!kln_mul_batch(engine, curve, keys, NULL, d, d_len, NULL, count, "secret"));
    for (size_t i = 0; i < count; i++)
        REQUIRE(!kln_ecdsa_sign(engine, curve, signatures + i * signature_len, &signature_len,
                                d + i * d_len, d_len, d + i, 1, kln_sha256()));
    REQUIRE(
        !kln_ecdsa_verify_batch(engine, curve, each, signatures, signature_len, keys, d, 1, count));
    keys[1].y[0] ^= 1;
    REQUIRE(kln_ecdh_batch(engine, curve, secrets, &len, each, d, d_len, keys, count, 0) ==
            KLN_ERR_OFF_CURVE);
    REQUIRE(!kln_ecdh(engine, curve, secret, &width, d + 2 * d_len, d_len, &keys[2], 0));
    REQUIRE(!each[2] && !memcmp(secret, secrets + 2 * width, width));
    free(secrets);
    free(signatures);
}

static void check_batches(uint64_t seed) {
    size_t count = batch_size(curve), len = kln_curve_field_bytes(curve);
    uint8_t *k = malloc(count * len);
    kln_point *points = malloc(count * sizeof *points), *out = malloc(count * sizeof *out), one;
    kln_status *each = malloc(count * sizeof *each);
    fill(k, count * len, seed);
    REQUIRE(!kln_mul_batch(engine, curve, points, each, k, len, NULL, count, "public"));
    memset(k, 0, len);
    REQUIRE(!kln_mul_batch(engine, curve, out, each, k, len, points, count, "secret"));
    for (size_t i = 0; i < count; i++)
        REQUIRE(!kln_mul_vartime(engine, curve, &one, k + i * len, len, &points[i]) &&
                same(&one, &out[i]));
    fill(k, count * len, seed);
    if (kln_curve_oid(curve))
        check_protocol_batches(k, points, each, count);
    free(k);
    free(points);
    free(out);
    free(each);
}

/* The threads take random scalars; then all ones, zero, and random ones that are short. */
static void *work(void *argument) {
    uint64_t thread = (uintptr_t)argument;
    pthread_barrier_wait(&start);
    if (thread == 0 && rounds)
        check_batches(rounds);
    for (uint64_t round = 0; round < rounds; round++) {
        size_t len = round == 1 && thread == 2 ? 3 : kln_curve_field_bytes(curve);
        uint8_t *k = malloc(len);
        fill(k, len, round * THREADS + thread);
        if (round == 1 && thread < 2)
            memset(k, thread ? 0 : 0xff, len);
        check_scalar(k, len);
        free(k);
    }
    return NULL;
}

int main(int argc, char **argv) {
    engine = open_backend(argv[1]);
    rounds = argc > 2 ? strtoul(argv[2], NULL, 10) : 2;
    pthread_barrier_init(&start, NULL, THREADS);
    size_t curves = 0;
    for (; (curve = curve_at(curves)); curves++) {
        pthread_t threads[THREADS];
        for (uintptr_t i = 0; i < THREADS; i++)
            REQUIRE(pthread_create(&threads[i], NULL, work, (void *)i) == 0);
        for (size_t i = 0; i < THREADS; i++)
            pthread_join(threads[i], NULL);
    }
    printf("%s: %zu curves\n", kln_engine_name(engine), curves);
    return 0;
}
