/* Runs each method on a stack of its own, with two scalars. A constant-time method must leave the
 * same bytes behind both times. The method "kleinian" wipes nothing, and is the control. */
#include <ucontext.h>

#include "program.h"

static _Alignas(64) uint8_t stack[1 << 17];
static uint8_t first[sizeof stack], k[KLN_MAX_FIELD_BYTES];
static kln_engine *engine;
static const kln_curve *curve;
static const char *method;
static kln_point out;
static bool as_tau;

static void multiply(void) {
    size_t len = kln_curve_field_bytes(curve);
    const kln_point *g = kln_curve_generator(curve);
    REQUIRE(KLN_OK == (as_tau ? kln_mul_tau(engine, curve, &out, k, k, len, g, method)
                              : kln_mul_method(engine, curve, &out, k, len, g, method)));
}

static void run_on_clean_stack(const ucontext_t *registers, uint64_t seed) {
    static ucontext_t caller, callee;
    fill(k, sizeof k, seed);
    memset(stack, 0xa5, sizeof stack);
    callee = *registers;
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    callee.uc_link = &caller;
    makecontext(&callee, multiply, 0);
    swapcontext(&caller, &callee);
}

static bool leaves_residue(void) {
    static ucontext_t registers;
    getcontext(&registers);
    run_on_clean_stack(&registers, 0); /* builds the tables */
    run_on_clean_stack(&registers, 1);
    memcpy(first, stack, sizeof stack);
    run_on_clean_stack(&registers, 2);
    return memcmp(first, stack, sizeof stack) != 0;
}

int main(int argc, char **argv) {
    (void)argc;
    engine = open_backend(argv[1]);
    size_t curves = 0;
    for (; (curve = curve_at(curves)); curves++) {
        unsigned flags;
        for (size_t i = 0; (method = kln_method_at(engine, curve, i, &flags)); i++) {
            as_tau = false;
            if (!strcmp(method, "kleinian"))
                REQUIRE(leaves_residue());
            if (!(flags & KLN_METHOD_CONSTANT_TIME))
                continue;
            REQUIRE(!leaves_residue());
            as_tau = kln_curve_is_koblitz(curve);
            REQUIRE(!leaves_residue());
        }
    }
    printf("%s: %zu curves\n", kln_engine_name(engine), curves);
    return 0;
}
