/* The C library's single calls in a loop, for against_c.py. Each returns false if a call fails.
 * Request i has the scalar, private key or signature at `items` + i * `len`. */
#include <kleinian.h>

enum { DIGEST_BYTES = 32 };

#define LOOP(name, call)                                                                           \
    bool name(const kln_curve *curve, const uint8_t *items, size_t len, const kln_point *points,   \
              const uint8_t *digest, size_t count) {                                               \
        kln_engine *engine = kln_software();                                                       \
        for (size_t i = 0; i < count; i++, items += len)                                           \
            if (call)                                                                              \
                return false;                                                                      \
        return true;                                                                               \
    }

static kln_point product;
static uint8_t signature[KLN_MAX_SIGNATURE_BYTES];

LOOP(mul, kln_mul(engine, curve, &product, items, len, &points[i]))
LOOP(mul_base, kln_mul_base(engine, curve, &product, items, len))
LOOP(sign, kln_ecdsa_sign_randomized(engine, curve, signature, &(size_t){sizeof signature}, items,
                                     len, digest, DIGEST_BYTES, kln_sha256(), kln_system_random()))
LOOP(verify, kln_ecdsa_verify(engine, curve, items, len, &points[i], digest, DIGEST_BYTES))
