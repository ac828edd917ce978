/* Prints 5G on two curves, each by the library of its own export. */
#include <ecc_kleinian.h>
#include <kleinian.h>
#include <stdio.h>

static const uint8_t five = 5;

static void print(const uint8_t *bytes, size_t len) {
    while (len--)
        printf("%02x", *bytes++);
    printf("\n");
}

int main(void) {
    uint8_t bytes[KLN_MAX_POINT_BYTES];
    size_t len = sizeof bytes;

    const kln_curve *first = kln_curve_by_name("K-163");
    kln_point p;
    if (kln_mul_base(kln_software(), first, &p, &five, 1) ||
        kln_point_encode(first, bytes, &len, &p, false))
        return 1;
    print(bytes, len);

    const ecc_curve *second = ecc_curve_by_name("B-163");
    ecc_point q;
    if (ecc_mul_base(ecc_software(), second, &q, &five, 1) ||
        ecc_point_encode(second, bytes, &len, &q, false))
        return 1;
    print(bytes, len);
    return 0;
}
