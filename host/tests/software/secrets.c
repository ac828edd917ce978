/* Runs every constant-time call on a scalar that Valgrind or MemorySanitizer takes for undefined.
 * They then report any branch or address that depends on it. With "leak", it runs a variable-time
 * method instead, which they must report. */
#include "core/secret.h"
#include "program.h"

#ifdef MEMORY_SANITIZER
#include <sanitizer/msan_interface.h>
#define HIDE __msan_poison
#define REVEAL __msan_unpoison
#define IS_HIDDEN(byte) (__msan_test_shadow(byte, 1) == 0)
#else
#include <valgrind/memcheck.h>
#define HIDE(memory, len) (void)VALGRIND_MAKE_MEM_UNDEFINED(memory, len)
#define REVEAL(memory, len) (void)VALGRIND_MAKE_MEM_DEFINED(memory, len)
static bool IS_HIDDEN(const void *byte) {
    uint8_t bits = 0;
    return VALGRIND_GET_VBITS(byte, &bits, 1) == 1 && bits;
}
#endif

void kln_declassify(const void *memory, size_t len) {
    REVEAL(memory, len);
}

static void check_field(kln_engine *engine, const kln_curve *curve, const kln_point *secret) {
    uint8_t x[KLN_MAX_FIELD_BYTES], out[KLN_MAX_POINT_BYTES];
    size_t len = sizeof out;
    REQUIRE(kln_point_encode(curve, out, &len, secret, true) == KLN_OK);
    REQUIRE(kln_point_get(curve, x, NULL, secret) == KLN_OK);
    REQUIRE(kln_field_mul(engine, curve, out, x, x) == KLN_OK);
    REQUIRE(kln_field_invert(engine, curve, out, x) == KLN_OK);
    REQUIRE(kln_field_trace(engine, curve, out, x) == KLN_OK);
}

static void check_batches(kln_engine *engine, const kln_curve *curve) {
    static uint8_t k[MOST_REQUESTS * KLN_MAX_FIELD_BYTES], secrets[sizeof k];
    static kln_point points[MOST_REQUESTS], out[MOST_REQUESTS];
    size_t count = batch_size(curve), width = kln_curve_field_bytes(curve), len = sizeof secrets;
    fill_with_generator(points, curve);
    fill(k, sizeof k, 2);
    shorten_keys(k, curve);
    HIDE(k, sizeof k);
    const size_t counts[] = {2, count}; /* without the lanes, and with them */
    for (size_t i = 0; i < 4; i++) {
        memset(out, 0, sizeof out);
        REQUIRE(!kln_mul_batch(engine, curve, out, NULL, k, width, i % 2 ? points : NULL,
                               counts[i / 2], "secret"));
        REQUIRE(IS_HIDDEN(out[counts[i / 2] - 1].x));
    }
    if (kln_curve_oid(curve)) {
        memset(secrets, 0, sizeof secrets);
        REQUIRE(!kln_ecdh_batch(engine, curve, secrets, &len, NULL, k, kln_curve_order_bytes(curve),
                                points, count, KLN_ECDH_COFACTOR));
        REQUIRE(IS_HIDDEN(&secrets[len - 1]));
    }
}

static unsigned check_curve(kln_engine *engine, const kln_curve *curve, bool leak) {
    uint8_t k[KLN_MAX_FIELD_BYTES];
    size_t len = kln_curve_field_bytes(curve);
    const kln_point *g = kln_curve_generator(curve);
    kln_point out;
    fill(k, len, 1);
    HIDE(k, len);
    if (leak)
        return kln_mul_vartime(engine, curve, &out, k, len, g);

    unsigned flags, count = 0;
    const char *method;
    for (size_t i = 0; (method = kln_method_at(engine, curve, i, &flags)); i++) {
        if (!(flags & KLN_METHOD_CONSTANT_TIME))
            continue;
        REQUIRE(kln_mul_method(engine, curve, &out, k, len, g, method) == KLN_OK);
        REQUIRE(IS_HIDDEN(out.x)); /* so the secret was followed all the way */
        count++;
    }
    if (kln_curve_is_koblitz(curve))
        REQUIRE(kln_mul_tau(engine, curve, &out, k, k + len / 2, len / 2, g, "secret") == KLN_OK);
    check_field(engine, curve, &out);
    check_batches(engine, curve);
    return count;
}

int main(int argc, char **argv) {
    kln_engine *engine = open_backend(argv[1]);
    size_t curves = 0;
    if (argc > 2)
        return (int)check_curve(engine, curve_at(0), true);
    for (; curve_at(curves); curves++)
        REQUIRE(check_curve(engine, curve_at(curves), false) >= 2);
    printf("%s: %zu curves\n", kln_engine_name(engine), curves);
    return 0;
}
