/* The rows of the generated curve table. They point to no code, so that a driver can link them
 * without the arithmetic. */
#ifndef KLN_CORE_CURVE_H
#define KLN_CORE_CURVE_H

#include <kleinian/curve.h>

typedef enum kln_family {
    KLN_FAMILY_RANDOM,
    KLN_FAMILY_KOBLITZ,
    KLN_FAMILY_KOBLITZ4, /* defined over GF(4) */
} kln_family;

struct kln_curve {
    const char *name, *nist, *oid;
    const char *aliases; /* all that it goes by: each ends in a zero byte, and the last is empty */
    const uint8_t *a, *b, *order;
    uint64_t cofactor;
    uint16_t m, order_bits;
    uint8_t field_bytes, order_bytes;
    uint8_t family; /* kln_family */
    uint8_t index;  /* in kln_curves */
    kln_point generator;
};

/* The SEC 2 curves come first. */
extern const kln_curve kln_curves[];
extern const size_t kln_curve_count;

bool kln_is_generator(const kln_curve *curve, const kln_point *p);

#endif
