/* OpenSSL's EC_POINT_mul on a variable point. libcrypto is loaded at run time, so that the
 * benchmark builds without its headers. */
#ifndef KLN_BENCH_OPENSSL_H
#define KLN_BENCH_OPENSSL_H

#include <kleinian.h>

#define SCALARS 256

typedef struct openssl_products {
    void *group, *point, *result, *context, *scalars[SCALARS];
} openssl_products;

/* The version of $KLEINIAN_LIBCRYPTO, or else of the system's library; NULL if there is none. */
const char *openssl_load(void);

/* False if there is no library, or if it lacks the curve. Scalars have field_bytes bytes. */
bool openssl_open(openssl_products *products, const kln_curve *curve, const kln_point *p,
                  uint8_t scalars[SCALARS][KLN_MAX_FIELD_BYTES]);
void openssl_close(openssl_products *products);

void openssl_multiply(const void *products, size_t first, size_t count);

/* The last product, uncompressed. Returns its length. */
size_t openssl_result(const openssl_products *products, uint8_t sec1[KLN_MAX_POINT_BYTES]);

#endif
