/* The ways to multiply. methods.c names them and puts them in order of speed. */
#ifndef KLN_SOFTWARE_METHODS_H
#define KLN_SOFTWARE_METHODS_H

#include "software/point.h"

/* A scalar of field_bytes bytes, not reduced, and a point of order n. */
typedef struct kln_product {
    uint8_t k[KLN_MAX_FIELD_BYTES];
    kln_affine p;
    bool fixed; /* p is the generator, and its stored tables may be used */
} kln_product;

typedef struct kln_options {
    uint8_t width;
    uint8_t streams; /* s, for the maps tau^(m/s) */
    bool kim_kim;
} kln_options;

typedef void kln_multiply(const kln_context *c, kln_projective *r, const kln_product *product,
                          kln_options options);

/* Adds up one or two products in one pass. */
typedef void kln_multiply_jointly(const kln_context *c, kln_projective *r,
                                  const kln_product *products, size_t count, kln_options options);

kln_multiply kln_ladder, kln_comb, kln_kleinian;
kln_multiply kln_regular_left_to_right, kln_regular_right_to_left, kln_regular_base;
kln_multiply kln_regular_two_streams;
kln_multiply_jointly kln_naf, kln_tnaf;

typedef struct kln_software_method {
    kln_method method;
    kln_multiply *multiply; /* this or the next */
    kln_multiply_jointly *jointly;
    kln_options options;
} kln_software_method;

/* As the kernel's multiply_in_lanes, for a kernel that has ladder_pair. */
void kln_ladders_in_lanes(const kln_context *c, kln_projective *points,
                          uint8_t (*k)[KLN_MAX_FIELD_BYTES], size_t count);

/* Whether kP is neutral, for any point on the curve with x != 0. */
bool kln_order_divides(const kln_context *c, const kln_affine *p, const uint8_t *k, size_t k_len);

/* Multiples of the generator, each set built at its first use. */
#define KLN_MAX_STREAMS 4
#define KLN_SECRET_BASE_ROW 32
#define KLN_PUBLIC_BASE_ROW 64

typedef struct kln_base_tables {
    kln_once secret_once, public_once[KLN_MAX_STREAMS];
    kln_affine secret[KLN_MAX_STREAMS][KLN_SECRET_BASE_ROW];
    /* One row for s = 1, then two for s = 2, and so on. */
    kln_affine public[KLN_MAX_STREAMS * (KLN_MAX_STREAMS + 1) / 2 * KLN_PUBLIC_BASE_ROW];
} kln_base_tables;

#endif
