/* Reads lines of "curve a b", and prints a, a + b, ab and b/a modulo n. Numbers are in hex. */
#include <stdio.h>
#include <string.h>

#include "core/curve.h"
#include "protocol/scalar.h"

static size_t read_hex(uint8_t *out) {
    char text[2 * KLN_MAX_FIELD_BYTES + 1] = "";
    size_t len = scanf("%144s", text) == 1 ? strlen(text) / 2 : 0;
    for (size_t i = 0; i < len; i++)
        sscanf(text + 2 * i, "%2hhx", out + i);
    return len;
}

static void read_reduced(const kln_order *order, kln_scalar *out) {
    uint8_t bytes[KLN_MAX_FIELD_BYTES];
    kln_scalar_load(out, bytes, read_hex(bytes));
    kln_scalar_reduce(order, out, out);
}

static void print(const kln_order *order, const kln_scalar *value) {
    uint8_t bytes[KLN_MAX_FIELD_BYTES];
    kln_scalar_store(order, bytes, value);
    for (size_t i = 0; i < order->bytes; i++)
        printf("%02x", bytes[i]);
    putchar('\n');
}

int main(void) {
    char name[16];
    while (scanf("%15s", name) == 1) {
        const kln_order *order = &kln_orders[kln_curve_by_name(name)->index];
        kln_scalar a, b, result;
        read_reduced(order, &a);
        read_reduced(order, &b);
        print(order, &a);
        kln_scalar_add(order, &result, &a, &b);
        print(order, &result);
        kln_scalar_mul(order, &result, &a, &b);
        print(order, &result);
        kln_scalar_divide(order, &result, &b, &a);
        print(order, &result);
    }
    return 0;
}
