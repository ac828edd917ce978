/* Runs each method on a stack of its own, with two scalars. A constant-time method must leave the
 * same bytes behind both times. The method "kleinian" wipes nothing, and is the control.
 * No call may go deeper than KLN_BATCH_STACK_BYTES. */
#include <ucontext.h>

#include "program.h"

static _Alignas(64) uint8_t stack[2 * KLN_BATCH_STACK_BYTES];
static uint8_t first[sizeof stack], k[MOST_REQUESTS * KLN_MAX_FIELD_BYTES], secrets[sizeof k];
static kln_engine *engine;
static const kln_curve *curve;
static const char *method;
static kln_point points[MOST_REQUESTS], out[MOST_REQUESTS];
static size_t width, count;

static void multiply(void) {
    REQUIRE(!kln_mul_method(engine, curve, out, k, width, points, method));
}

static void multiply_by_tau(void) {
    REQUIRE(!kln_mul_tau(engine, curve, out, k, k, width, points, method));
}

static void multiply_batch(void) {
    REQUIRE(!kln_mul_batch(engine, curve, out, NULL, k, width, points, count, method));
}

static void multiply_base_batch(void) {
    REQUIRE(!kln_mul_batch(engine, curve, out, NULL, k, width, NULL, count, method));
}

static void agree_in_batch(void) {
    size_t len = sizeof secrets;
    shorten_keys(k, curve);
    REQUIRE(!kln_ecdh_batch(engine, curve, secrets, &len, NULL, k, kln_curve_order_bytes(curve),
                            points, count, KLN_ECDH_COFACTOR));
}

static void verify_in_batch(void) {
    static uint8_t signatures[2 * sizeof k];
    size_t len = kln_curve_order_bytes(curve);
    for (size_t i = 1; i <= 2 * count; i++)
        signatures[i * len - 1] = 1;
    REQUIRE(kln_ecdsa_verify_batch(engine, curve, NULL, signatures, 2 * len, points, k, 1, count) ==
            KLN_ERR_SIGNATURE);
    memset(signatures, 0, sizeof signatures);
}

static void run_on_clean_stack(void (*work)(void), const ucontext_t *registers, uint64_t seed) {
    static ucontext_t caller, callee;
    fill(k, sizeof k, seed);
    memset(stack, 0xa5, sizeof stack);
    callee = *registers;
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    callee.uc_link = &caller;
    makecontext(&callee, work, 0);
    swapcontext(&caller, &callee);
    for (size_t i = 0; i < sizeof stack - KLN_BATCH_STACK_BYTES; i++)
        REQUIRE(stack[i] == 0xa5);
}

static bool leaves_residue(void (*work)(void)) {
    static ucontext_t registers;
    getcontext(&registers);
    run_on_clean_stack(work, &registers, 0); /* builds the tables */
    run_on_clean_stack(work, &registers, 1);
    memcpy(first, stack, sizeof stack);
    run_on_clean_stack(work, &registers, 2);
    return memcmp(first, stack, sizeof stack) != 0;
}

static void check_methods(void) {
    unsigned flags;
    count = 2;
    for (size_t i = 0; (method = kln_method_at(engine, curve, i, &flags)); i++) {
        if (!strcmp(method, "kleinian"))
            REQUIRE(leaves_residue(multiply) && leaves_residue(multiply_batch));
        if (!(flags & KLN_METHOD_CONSTANT_TIME))
            continue;
        REQUIRE(!leaves_residue(multiply) && !leaves_residue(multiply_base_batch));
        REQUIRE(!kln_curve_is_koblitz(curve) || !leaves_residue(multiply_by_tau));
    }
}

static void check_batches(void) {
    method = "secret";
    count = batch_size(curve);
    REQUIRE(!leaves_residue(multiply_batch) && !leaves_residue(multiply_base_batch));
    if (kln_curve_oid(curve)) {
        REQUIRE(!leaves_residue(agree_in_batch));
        leaves_residue(verify_in_batch); /* for its depth alone */
    }
}

int main(int argc, char **argv) {
    (void)argc;
    engine = open_backend(argv[1]);
    size_t curves = 0;
    for (; (curve = curve_at(curves)); curves++) {
        width = kln_curve_field_bytes(curve);
        fill_with_generator(points, curve);
        check_methods();
        check_batches();
    }
    printf("%s: %zu curves\n", kln_engine_name(engine), curves);
    return 0;
}
