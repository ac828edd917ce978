/* Group operations. They run on an engine: a software back end, or a device.
 *
 * The engine checks that every input point has order n. A scalar has at most field_bytes bytes,
 * and acts modulo n. A result at infinity is KLN_OK, with `infinity` set.
 */
#ifndef KLEINIAN_ENGINE_H
#define KLEINIAN_ENGINE_H

#include "curve.h"

/* Declared here only so that a device can hold one without allocation. */
typedef struct kln_engine {
    const struct kln_engine_ops *ops;
} kln_engine;

/* The back end's name, or the kind of device. */
KLN_API const char *kln_engine_name(const kln_engine *engine);

/* What a method offers. */
enum {
    KLN_METHOD_CONSTANT_TIME = 1,
    KLN_METHOD_MUL = 2,        /* kP */
    KLN_METHOD_MUL_BASE = 4,   /* kG */
    KLN_METHOD_DOUBLE_MUL = 8, /* uP + vQ */
};

/* The engine's methods for a curve, from index 0; NULL past the last. `flags` may be NULL. */
KLN_API const char *kln_method_at(kln_engine *engine, const kln_curve *curve, size_t index,
                                  unsigned *flags);

/* kP by the engine's fastest constant-time method. */
KLN_API kln_status kln_mul(kln_engine *engine, const kln_curve *curve, kln_point *out,
                           const uint8_t *k, size_t k_len, const kln_point *p);

/* kP by its fastest method of all. The time reveals k. */
KLN_API kln_status kln_mul_vartime(kln_engine *engine, const kln_curve *curve, kln_point *out,
                                   const uint8_t *k, size_t k_len, const kln_point *p);

/* kG in constant time, for the curve's generator G. */
KLN_API kln_status kln_mul_base(kln_engine *engine, const kln_curve *curve, kln_point *out,
                                const uint8_t *k, size_t k_len);

/* uP + vQ. The time reveals u and v. */
KLN_API kln_status kln_double_mul_vartime(kln_engine *engine, const kln_curve *curve,
                                          kln_point *out, const uint8_t *u, size_t u_len,
                                          const kln_point *p, const uint8_t *v, size_t v_len,
                                          const kln_point *q);

/* The same by a method: "secret", "public", or a name from kln_method_at. kln_mul_method takes a
 * method that offers only kG if p is the generator. */
KLN_API kln_status kln_mul_method(kln_engine *engine, const kln_curve *curve, kln_point *out,
                                  const uint8_t *k, size_t k_len, const kln_point *p,
                                  const char *method);
KLN_API kln_status kln_mul_base_method(kln_engine *engine, const kln_curve *curve, kln_point *out,
                                       const uint8_t *k, size_t k_len, const char *method);
KLN_API kln_status kln_double_mul_method(kln_engine *engine, const kln_curve *curve, kln_point *out,
                                         const uint8_t *u, size_t u_len, const kln_point *p,
                                         const uint8_t *v, size_t v_len, const kln_point *q,
                                         const char *method);

/* No batch call takes more stack than this on a software engine. */
#define KLN_BATCH_STACK_BYTES 131072

/* `count` products by one method: out[i] is scalar i, at k + i * k_len, times points[i], or times G
 * if `points` is NULL.
 *
 * each[i] receives the status of product i, and the call returns the first failure. A product that
 * fails leaves its out[i] as it was, and spoils no other. `each` may be NULL. `out` may be `points`
 * itself; any other overlap with an output gives KLN_ERR_ARGUMENT, and nothing is written. */
KLN_API kln_status kln_mul_batch(kln_engine *engine, const kln_curve *curve, kln_point *out,
                                 kln_status *each, const uint8_t *k, size_t k_len,
                                 const kln_point *points, size_t count, const char *method);

/* P + Q. */
KLN_API kln_status kln_add(kln_engine *engine, const kln_curve *curve, kln_point *out,
                           const kln_point *p, const kln_point *q);

/* KLN_OK if p has order n. */
KLN_API KLN_VERDICT kln_status kln_point_check(kln_engine *engine, const kln_curve *curve,
                                               const kln_point *p);

/* The point of order n with this x, of field_bytes bytes, and SEC 1's compression bit. */
KLN_API kln_status kln_point_decompress(kln_engine *engine, const kln_curve *curve, kln_point *out,
                                        const uint8_t *x, bool y_bit);

/* kln_point_decode, with the checks and the decompression done by this engine. */
KLN_API kln_status kln_point_decode_on(kln_engine *engine, const kln_curve *curve, kln_point *out,
                                       const uint8_t *sec1, size_t len);

/* kln_point_encode for a public point, which this engine checks and compresses. In firmware that
 * spares the software arithmetic, and most of the time. */
KLN_API kln_status kln_point_encode_on(kln_engine *engine, const kln_curve *curve, uint8_t *out,
                                       size_t *len, const kln_point *point, bool compressed);

#endif
