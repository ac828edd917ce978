/* A program with no C library. It exits with 0 if (n - 1)G, decoded from its compressed form, is
 * -G. The exit is for 32-bit x86 Linux; elsewhere the program is only linked. */
#include <kleinian.h>

static int check(void) {
    const kln_curve *curve = kln_curve_at(0);
    const kln_point *g = kln_curve_generator(curve);
    uint8_t k[KLN_MAX_FIELD_BYTES], sec1[KLN_MAX_POINT_BYTES];
    size_t k_len = kln_curve_order_bytes(curve), len = sizeof sec1;
    for (size_t i = 0; i < k_len; i++)
        k[i] = kln_curve_order(curve)[i] ^ (i == k_len - 1);
    kln_point p;
    if (kln_mul(kln_software(), curve, &p, k, k_len, g) ||
        kln_point_encode(curve, sec1, &len, &p, true) || kln_point_decode(curve, &p, sec1, len))
        return 1;
    for (size_t i = 0; i < KLN_POINT_WORDS; i++)
        if (p.x[i] != g->x[i] || p.y[i] != (g->x[i] ^ g->y[i]))
            return 2;
    return 0;
}

void _start(void);

void _start(void) {
    volatile int status = check();
#ifdef __i386__
    __asm__ volatile("int $0x80" : : "a"(1), "b"(status));
#endif
    (void)status;
}
