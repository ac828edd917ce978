/* Calls kln_mul, and kln_mul_batch with 64 requests, for an emulator to count the instructions.
 * The arguments are a back end and a curve. A first call builds the tables. */
#include "program.h"

enum { BATCH = 64 };

/* The emulator's trace names this function each time that it runs. */
__attribute__((noinline)) static void count_from_here(void) {
    __asm__ volatile("" ::: "memory");
}

int main(int argc, char **argv) {
    (void)argc;
    static uint8_t k[BATCH * KLN_MAX_FIELD_BYTES];
    static kln_point points[BATCH];
    kln_engine *engine = open_backend(argv[1]);
    const kln_curve *curve = kln_curve_by_name(argv[2]);
    size_t len = kln_curve_field_bytes(curve);
    fill(k, sizeof k, 1);
    points[0] = *kln_curve_generator(curve);
    REQUIRE(!kln_mul(engine, curve, points, k, len, points));
    for (size_t i = 1; i < BATCH; i++)
        points[i] = points[0];

    count_from_here();
    REQUIRE(!kln_mul(engine, curve, points, k, len, points));
    count_from_here();
    REQUIRE(!kln_mul_batch(engine, curve, points, NULL, k, len, points, BATCH, "secret"));
    count_from_here();
    return 0;
}
