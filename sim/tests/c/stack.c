/* stack [ADDRESS]: the most stack that each call takes, on every curve, back end and method, or on
 * the device at ADDRESS. Each call runs on a painted stack, the first uses that build tables too.
 * It prints a call's name and its bytes on each line. */
#include <assert.h>
#include <kleinian.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

enum { PAINT = 0xa5 };

static uint8_t stack[1 << 18], d[KLN_MAX_FIELD_BYTES], x[KLN_MAX_FIELD_BYTES], digest[32];
static uint8_t signature[KLN_MAX_SIGNATURE_BYTES], bytes[KLN_MAX_POINT_BYTES];
static size_t len, signature_len;
static kln_engine *engine;
static const kln_curve *curve;
static const char *method;
static kln_point p[1], out[1];
static kln_status status;

#define ROOM &(size_t){sizeof bytes}

/* Each with the flag that a method needs for it, or 0 if it takes no method. */
#define CALLS(X)                                                                                   \
    X(kln_mul_base, 0, out, d, len)                                                                \
    X(kln_mul, 0, out, d, len, p)                                                                  \
    X(kln_mul_vartime, 0, out, d, len, p)                                                          \
    X(kln_double_mul_vartime, 0, out, d, len, p, d, len, p)                                        \
    X(kln_mul_base_method, KLN_METHOD_MUL_BASE, out, d, len, method)                               \
    X(kln_mul_method, KLN_METHOD_MUL, out, d, len, p, method)                                      \
    X(kln_double_mul_method, KLN_METHOD_DOUBLE_MUL, out, d, len, p, d, len, p, method)             \
    X(kln_mul_tau, 0, out, d, d, len, p, "secret")                                                 \
    X(kln_add, 0, out, p, p)                                                                       \
    X(kln_point_check, 0, p)                                                                       \
    X(kln_point_decompress, 0, out, x, 0)                                                          \
    X(kln_key_pair_check, 0, d, len, p)                                                            \
    X(kln_ecdsa_sign_randomized, 0, bytes, ROOM, d, len, digest, 32, kln_sha256(),                 \
      kln_system_random())                                                                         \
    X(kln_keygen, 0, bytes, ROOM, out, kln_system_random())                                        \
    X(kln_ecdh, 0, bytes, ROOM, d, len, p, 0)                                                      \
    X(kln_ecmqv, 0, bytes, ROOM, d, len, d, len, p, p, p, 0)                                       \
    X(kln_ecqv_public_key, 0, out, p, p, digest, 32)                                               \
    X(kln_ecdsa_sign, 0, signature, &signature_len, d, len, digest, 32, kln_sha256())              \
    X(kln_ecdsa_verify, 0, signature, signature_len, p, digest, 32)

#define DEFINE(name, flag, ...)                                                                    \
    static void call_##name(void) {                                                                \
        status = name(engine, curve, __VA_ARGS__);                                                 \
    }
CALLS(DEFINE)

#define ROW(name, flag, ...) {#name, flag, call_##name, 0},
static struct row {
    const char *name;
    unsigned flag;
    void (*call)(void);
    size_t most;
} rows[] = {CALLS(ROW)};
#define ROWS (sizeof rows / sizeof *rows)

static void measure(struct row *row) {
    ucontext_t caller, callee;
    memset(stack, PAINT, sizeof stack);
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    callee.uc_link = &caller;
    makecontext(&callee, row->call, 0);
    swapcontext(&caller, &callee);
    assert(!status || status == KLN_ERR_UNSUPPORTED);
    size_t used = sizeof stack;
    while (stack[sizeof stack - used] == PAINT)
        used--;
    if (used > row->most)
        row->most = used;
}

static void measure_all(void) {
    len = kln_curve_order_bytes(curve) - 1;
    memset(d, 0x5b, len);
    signature_len = sizeof signature;
    assert(!kln_mul_method(engine, curve, p, d, len, kln_curve_generator(curve), "public"));
    kln_point_get(curve, x, NULL, p);
    for (struct row *row = rows; row < rows + ROWS; row++) {
        unsigned flags;
        for (size_t i = 0; row->flag && (method = kln_method_at(engine, curve, i, &flags)); i++)
            if (flags & row->flag)
                measure(row);
        if (!row->flag)
            measure(row);
    }
}

int main(int argc, char **argv) {
    kln_device *device = NULL;
    if (argc > 1) {
        assert(!kln_device_open(&device, argv[1], NULL, 0));
        engine = kln_device_engine(device);
        curve = kln_curve_by_name(kln_device_describe(device)->curve);
        measure_all();
    }
    for (size_t i = 0; !device && (engine = kln_backend_at(i)); i++) {
        for (size_t j = 0; (curve = kln_curve_at(j)); j++)
            measure_all();
        curve = kln_curve_by_name("k4-149");
        measure_all();
    }
    kln_device_close(device);
    for (size_t i = 0; i < ROWS; i++)
        printf("%s %zu\n", rows[i].name, rows[i].most);
    return 0;
}
