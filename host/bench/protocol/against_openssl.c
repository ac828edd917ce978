/* ECDH, signing and verification beside OpenSSL's, and signing beside its own kG, in turns within
 * one process.
 *
 *     bench-protocol [CURVE...]
 *
 * Our ECDH decodes and validates the peer's key every time; OpenSSL's gets a key validated once.
 * Our signatures include RFC 6979. Each figure is the median round, in thread CPU time. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <kleinian.h>
#include <openssl/core_names.h>
#include <openssl/evp.h>

#define ROUNDS 81
#define ROUND_SECONDS 0.001
#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : (fprintf(stderr, "failed: %s\n", #condition), exit(1)))

typedef struct {
    const kln_curve *curve;
    const kln_hash *hash;
    uint8_t d[KLN_MAX_FIELD_BYTES], peer[KLN_MAX_POINT_BYTES], digest[32];
    uint8_t signature[KLN_MAX_SIGNATURE_BYTES], der[KLN_MAX_SIGNATURE_BYTES + 9], out[160];
    size_t d_len, peer_len, signature_len, der_len;
    kln_point public_key;
    uint32_t signed_count;
    EVP_PKEY_CTX *derive, *sign, *verify;
} fixture;

static void our_ecdh(fixture *f) {
    kln_point peer;
    size_t len = sizeof f->out;
    REQUIRE(!kln_point_decode(f->curve, &peer, f->peer, f->peer_len));
    REQUIRE(!kln_ecdh(kln_software(), f->curve, f->out, &len, f->d, f->d_len, &peer, 0));
}

/* The digest changes, since it decides how many nonces RFC 6979 discards. */
static void our_sign(fixture *f) {
    uint32_t digest[8] = {++f->signed_count};
    size_t len = sizeof f->out;
    REQUIRE(!kln_ecdsa_sign(kln_software(), f->curve, f->out, &len, f->d, f->d_len,
                            (uint8_t *)digest, sizeof digest, f->hash));
}

static void our_multiple(fixture *f) {
    kln_point product;
    REQUIRE(!kln_mul_base(kln_software(), f->curve, &product, f->d, f->d_len));
}

static void our_verify(fixture *f) {
    REQUIRE(!kln_ecdsa_verify(kln_software(), f->curve, f->signature, f->signature_len,
                              &f->public_key, f->digest, sizeof f->digest));
}

static void their_ecdh(fixture *f) {
    size_t len = sizeof f->out;
    REQUIRE(EVP_PKEY_derive(f->derive, f->out, &len) == 1);
}

static void their_sign(fixture *f) {
    f->der_len = sizeof f->der;
    REQUIRE(EVP_PKEY_sign(f->sign, f->der, &f->der_len, f->digest, sizeof f->digest) == 1);
}

static void their_verify(fixture *f) {
    REQUIRE(EVP_PKEY_verify(f->verify, f->der, f->der_len, f->digest, sizeof f->digest) == 1);
}

static void set_up(fixture *f, const kln_curve *curve) {
    *f = (fixture){.curve = curve, .hash = kln_system_hash("sha256")};
    memset(f->digest, 0x5a, sizeof f->digest);
    EVP_PKEY *key = EVP_PKEY_Q_keygen(NULL, NULL, "EC", kln_curve_name(curve));
    EVP_PKEY *peer = EVP_PKEY_Q_keygen(NULL, NULL, "EC", kln_curve_name(curve));
    BIGNUM *d = NULL;
    REQUIRE(key && peer && EVP_PKEY_get_bn_param(key, OSSL_PKEY_PARAM_PRIV_KEY, &d));
    REQUIRE(EVP_PKEY_get_octet_string_param(peer, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, f->peer,
                                            sizeof f->peer, &f->peer_len));
    f->d_len = (size_t)BN_bn2binpad(d, f->d, (int)kln_curve_order_bytes(curve));
    f->derive = EVP_PKEY_CTX_new(key, NULL);
    f->sign = EVP_PKEY_CTX_new(key, NULL);
    f->verify = EVP_PKEY_CTX_new(key, NULL);
    REQUIRE(EVP_PKEY_derive_init(f->derive) == 1 && EVP_PKEY_derive_set_peer(f->derive, peer) == 1);
    REQUIRE(EVP_PKEY_sign_init(f->sign) == 1 && EVP_PKEY_verify_init(f->verify) == 1);
    BN_free(d);
    EVP_PKEY_free(key);
    EVP_PKEY_free(peer);

    f->signature_len = sizeof f->signature;
    REQUIRE(!kln_public_key(kln_software(), curve, &f->public_key, f->d, f->d_len));
    REQUIRE(!kln_ecdsa_sign(kln_software(), curve, f->signature, &f->signature_len, f->d, f->d_len,
                            f->digest, sizeof f->digest, f->hash));

    uint8_t ours[KLN_MAX_FIELD_BYTES];
    our_ecdh(f);
    memcpy(ours, f->out, sizeof ours);
    their_ecdh(f);
    REQUIRE(!memcmp(ours, f->out, kln_curve_field_bytes(curve)));
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double seconds_each(void (*operation)(fixture *), fixture *f, int repeats) {
    double start = now();
    for (int i = 0; i < repeats; i++)
        operation(f);
    return (now() - start) / repeats;
}

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* Prints the time of the first operation, and that of the second as a multiple of it. */
static void compare(fixture *f, void (*first)(fixture *), void (*second)(fixture *)) {
    void (*const sides[2])(fixture *) = {first, second};
    double times[2][ROUNDS];
    int repeats[2];
    for (int side = 0; side < 2; side++)
        repeats[side] = 1 + (int)(ROUND_SECONDS / seconds_each(sides[side], f, 2));
    for (int round = 0; round < ROUNDS; round++)
        for (int side = 0; side < 2; side++)
            times[side][round] = seconds_each(sides[side], f, repeats[side]);
    for (int side = 0; side < 2; side++)
        qsort(times[side], ROUNDS, sizeof(double), ascending);
    double time = times[0][ROUNDS / 2];
    printf(" %8.1f %6.2fx", 1e6 * time, times[1][ROUNDS / 2] / time);
}

static void measure(const kln_curve *curve) {
    fixture f;
    set_up(&f, curve);
    printf("%-10s", kln_curve_name(curve));
    compare(&f, our_ecdh, their_ecdh);
    compare(&f, our_sign, their_sign);
    compare(&f, our_verify, their_verify);
    compare(&f, our_multiple, our_sign);
    putchar('\n');
    EVP_PKEY_CTX_free(f.derive);
    EVP_PKEY_CTX_free(f.sign);
    EVP_PKEY_CTX_free(f.verify);
}

int main(int argc, char **argv) {
    printf("Microseconds on back end %s, and speed over %s\n", kln_engine_name(kln_software()),
           OpenSSL_version(OPENSSL_VERSION));
    printf("%-10s %16s %16s %16s %16s\n", "curve", "ECDH", "sign", "verify", "kG, sign/kG");
    for (int i = 1; i < argc; i++) {
        if (!kln_curve_oid(kln_curve_by_name(argv[i]))) {
            fprintf(stderr, "%s is not a SEC 2 binary curve\n", argv[i]);
            return 2;
        }
        measure(kln_curve_by_name(argv[i]));
    }
    for (size_t i = 0; argc == 1 && kln_curve_at(i); i++)
        measure(kln_curve_at(i));
    return 0;
}
