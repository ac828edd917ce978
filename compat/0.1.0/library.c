/* A user of release 0.1.0. It takes the address of a K-163 `fast` core, and prints library.txt. */
#include <kleinian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OK(call) require((call) == KLN_OK, #call)
#define TRUE(condition) require(condition, #condition)

/* The key of RFC 6979, A.2.8. */
static const uint8_t d[21] = {0x00, 0x9a, 0x4d, 0x67, 0x92, 0x29, 0x5a, 0x7f, 0x73, 0x0f, 0xc3,
                              0xf2, 0xb4, 0x9c, 0xbc, 0x0f, 0x62, 0xe8, 0x62, 0x27, 0x2f};
static const uint8_t k[2] = {0x12, 0x34}, five[1] = {5};
static const kln_curve *curve;
static const kln_point *g;

static void require(bool holds, const char *what) {
    if (!holds)
        fprintf(stderr, "failed: %s\n", what), exit(1);
}

static void show(const char *name, const uint8_t *bytes, size_t len) {
    printf("%s ", name);
    for (size_t i = 0; i < len; i++)
        printf("%02x", bytes[i]);
    putchar('\n');
}

static void show_point(const char *name, const kln_point *p) {
    uint8_t sec1[KLN_MAX_POINT_BYTES];
    size_t len = sizeof sec1;
    OK(kln_point_encode(curve, sec1, &len, p, true));
    show(name, sec1, len);
}

static bool fill(void *context, uint8_t *out, size_t len) {
    while (len--)
        *out++ = ++*(uint8_t *)context;
    return true;
}

static bool digest_by(void *context, uint8_t *out, const uint8_t *data, size_t len) {
    const kln_hash *hash = context;
    return hash->digest(hash->context, out, data, len);
}

static void multiply(kln_engine *engine) {
    kln_point p, q;
    OK(kln_mul(engine, curve, &p, k, sizeof k, g));
    show_point("kG", &p);
    OK(kln_mul_vartime(engine, curve, &q, five, 1, &p));
    show_point("5kG", &q);
    OK(kln_double_mul_vartime(engine, curve, &q, five, 1, &p, k, sizeof k, g));
    show_point("6kG", &q);
    OK(kln_add(engine, curve, &q, &p, g));
    show_point("kG+G", &q);
    OK(kln_mul_tau(engine, curve, &q, five, five, 1, g, "public"));
    show_point("(5+5tau)G", &q);
    OK(kln_mul_method(engine, curve, &q, k, sizeof k, g, "ladder"));
    TRUE(!memcmp(p.x, q.x, sizeof p.x) && !q.infinity);
    OK(kln_mul_base(engine, curve, &q, kln_curve_order(curve), kln_curve_order_bytes(curve)));
    TRUE(q.infinity == 1);
    TRUE(kln_point_check(engine, curve, &(kln_point){.x = {1}, .y = {2}}) == KLN_ERR_OFF_CURVE);
    TRUE(kln_mul_method(engine, curve, &q, k, sizeof k, g, "none") == KLN_ERR_METHOD);
}

static void protocols(kln_engine *engine) {
    uint8_t counter = 0, digest[32], out[KLN_MAX_SIGNATURE_BYTES];
    const kln_random random = {fill, &counter};
    const kln_hash hash = {digest_by, (void *)kln_system_hash("sha256"), 32, 64};
    kln_point ours, peer, implicit;
    size_t len = sizeof out;

    OK(kln_keygen(engine, curve, out, &len, &peer, &random));
    OK(kln_key_pair_check(engine, curve, out, len, &peer));
    OK(kln_public_key(engine, curve, &peer, k, sizeof k));
    OK(kln_public_key(engine, curve, &ours, d, sizeof d));
    OK(kln_public_key_to_raw(curve, out, 24, &ours, KLN_LITTLE_ENDIAN));
    show("public", out, 48);

    len = sizeof out;
    OK(kln_ecdh(engine, curve, out, &len, d, sizeof d, &peer, KLN_ECDH_COFACTOR));
    show("ecdh", out, len);
    OK(kln_ecmqv(engine, curve, out, &len, d, sizeof d, k, sizeof k, &peer, g, g, 0));
    show("ecmqv", out, len);

    TRUE(digest_by(hash.context, digest, (const uint8_t *)"sample", 6));
    OK(kln_ecqv_public_key(engine, curve, &implicit, &peer, &ours, digest, 32));
    show_point("ecqv", &implicit);
    len = sizeof out;
    OK(kln_ecdsa_sign(engine, curve, out, &len, d, sizeof d, digest, 32, &hash));
    show("ecdsa", out, len);
    OK(kln_ecdsa_sign_randomized(engine, curve, out, &len, d, sizeof d, digest, 32, &hash,
                                 &random));
    OK(kln_ecdsa_verify(engine, curve, out, len, &ours, digest, 32));
    TRUE(kln_ecdsa_verify(engine, curve, out, len, &peer, digest, 32) == KLN_ERR_SIGNATURE);
}

static void queue(kln_device *device) {
    const kln_device_info *info = kln_device_describe(device);
    TRUE(!strcmp(info->curve, "sect163k1") && info->version >> 16 == 1 && info->profile == 0);
    TRUE((info->commands & 0x1f6) == 0x1f6 && info->depth >= 2);

    kln_point p;
    kln_timing timing;
    OK(kln_device_submit_mul(device, curve, k, sizeof k, g, "secret"));
    OK(kln_device_submit_double_mul(device, curve, k, sizeof k, g, five, 1, g, "public"));
    TRUE(kln_mul_base(kln_device_engine(device), curve, &p, five, 1) == KLN_ERR_BUSY);
    while (kln_device_pending(device)) {
        OK(kln_device_collect(device, &p, &timing));
        TRUE(0 < timing.engine_cycles && timing.engine_cycles <= timing.latency_cycles);
        show_point("collected", &p);
    }
    OK(kln_device_abort(device));
}

static kln_status read_through(void *context, uint32_t offset, uint32_t *words, size_t count) {
    const kln_transport *inner = context;
    return inner->read(inner->context, offset, words, count);
}

static kln_status write_through(void *context, uint32_t offset, const uint32_t *words,
                                size_t count) {
    const kln_transport *inner = context;
    return inner->write(inner->context, offset, words, count);
}

int main(int argc, char **argv) {
    TRUE(argc == 2);
    curve = kln_curve_by_name("K-163");
    g = kln_curve_generator(curve);
    puts("software");
    multiply(kln_software());
    protocols(kln_software());

    kln_device *opened;
    char message[200];
    require(kln_device_open(&opened, argv[1], message, sizeof message) == KLN_OK, message);
    puts("\nopened device");
    queue(opened);

    /* As firmware does it. The fence shows a library that takes the struct to be larger. */
    struct {
        kln_device device;
        uint8_t fence[256];
    } own;
    memset(&own, 0xa5, sizeof own);
    void *inner = (void *)kln_device_transport(opened);
    const kln_transport transport = {inner, read_through, write_through, NULL, 1000000, false};
    OK(kln_device_init(&own.device, &transport));
    kln_device_set_blinding(&own.device, kln_system_random());
    puts("\nthe caller's own device");
    queue(&own.device);
    multiply(kln_device_engine(&own.device));
    protocols(kln_device_engine(&own.device));
    for (size_t i = 0; i < sizeof own.fence; i++)
        TRUE(own.fence[i] == 0xa5);
    kln_device_close(opened);
}
