/* Curves y^2 + xy = x^3 + ax^2 + b over GF(2^m), their points, and SEC 1 encodings. */
#ifndef KLEINIAN_CURVE_H
#define KLEINIAN_CURVE_H

#include "status.h"

#define KLN_MAX_FIELD_BYTES 72
#define KLN_MAX_POINT_BYTES (1 + 2 * KLN_MAX_FIELD_BYTES)
#define KLN_POINT_WORDS (KLN_MAX_FIELD_BYTES / 4)

typedef struct kln_curve kln_curve;

/* An affine point in polynomial basis, least significant word first. Unused words are zero.
 * The point at infinity can be a result, with x = y = 0, but never an input. */
typedef struct kln_point {
    uint32_t x[KLN_POINT_WORDS];
    uint32_t y[KLN_POINT_WORDS];
    uint32_t infinity; /* 0 or 1 */
    uint32_t checked;  /* start it at 0; on k4-149 the library notes here that it knows the order */
} kln_point;

/* By its name in SEC 2, NIST, X9.63 or WTLS, in any letter case, or by OID: sect163k1, K-163, k163,
 * nistk163, ansit163k1, wtls3, 1.3.132.0.1. NULL if unknown. The curve over GF(4^149) is k4-149. */
KLN_API const kln_curve *kln_curve_by_name(const char *name);

/* The SEC 2 curves in this build, from index 0; NULL past the last. */
KLN_API const kln_curve *kln_curve_at(size_t index);

/* Each accessor gives NULL or 0 for a null curve. */
KLN_API const char *kln_curve_name(const kln_curve *curve);
KLN_API const char *kln_curve_nist_name(const kln_curve *curve); /* NULL if it has none */
KLN_API const char *kln_curve_oid(const kln_curve *curve);       /* dotted; NULL if it has none */
KLN_API unsigned kln_curve_degree(const kln_curve *curve);       /* m */
KLN_API size_t kln_curve_field_bytes(const kln_curve *curve);
KLN_API unsigned kln_curve_order_bits(const kln_curve *curve);
KLN_API size_t kln_curve_order_bytes(const kln_curve *curve);
KLN_API const uint8_t *kln_curve_order(const kln_curve *curve); /* n, in order_bytes bytes */
KLN_API uint64_t kln_curve_cofactor(const kln_curve *curve);
KLN_API const uint8_t *kln_curve_a(const kln_curve *curve); /* in field_bytes bytes */
KLN_API const uint8_t *kln_curve_b(const kln_curve *curve);
KLN_API bool kln_curve_is_koblitz(const kln_curve *curve);
KLN_API const kln_point *kln_curve_generator(const kln_curve *curve);

/* Reads the compressed, uncompressed or hybrid form, and accepts only points of order n. */
KLN_API kln_status kln_point_decode(const kln_curve *curve, kln_point *out, const uint8_t *sec1,
                                    size_t len);

/* *len holds the size of `out`, and receives the size of the encoding, with KLN_ERR_BUFFER too.
 * Infinity is the single byte 0. */
KLN_API kln_status kln_point_encode(const kln_curve *curve, uint8_t *out, size_t *len,
                                    const kln_point *point, bool compressed);

/* Coordinates of field_bytes bytes each. Setting checks nothing: the engine that gets the point
 * does. Getting runs in constant time, and skips an output that is NULL. */
KLN_API kln_status kln_point_set(const kln_curve *curve, kln_point *out, const uint8_t *x,
                                 const uint8_t *y);
KLN_API kln_status kln_point_get(const kln_curve *curve, uint8_t *x, uint8_t *y,
                                 const kln_point *point);

#endif
