/* OpenSSL's EC_POINT_mul on a variable point, and its protocols. libcrypto is loaded at run time,
 * so that the benchmark builds without its headers. */
#ifndef KLN_BENCH_OPENSSL_H
#define KLN_BENCH_OPENSSL_H

#include <kleinian.h>

#define SCALARS 256
#define SIGNATURES 64 /* verified in turns, or the processor would learn the branches of one */

typedef struct openssl_products {
    void *group, *point, *result, *context, *scalars[SCALARS];
} openssl_products;

/* The version of $KLEINIAN_LIBCRYPTO, or else of the system's library; NULL if there is none. */
const char *openssl_load(void);

/* False if there is no library, or if it lacks the curve. The SCALARS scalars have field_bytes
 * bytes, and are KLN_MAX_FIELD_BYTES apart. Closing does nothing to what is closed or all zero. */
bool openssl_open(openssl_products *products, const kln_curve *curve, const kln_point *p,
                  const uint8_t *scalars);
void openssl_close(openssl_products *products);

void openssl_multiply(const void *products, size_t first, size_t count);

/* The last product, uncompressed. Returns its length. */
size_t openssl_result(const openssl_products *products, uint8_t sec1[KLN_MAX_POINT_BYTES]);

/* A library context that prefers the provider in this folder; NULL if it does not load. */
void *openssl_load_provider(const char *folder);

/* A new key through the EVP interface, ready for ECDH with a new peer, and to sign and verify. */
typedef struct openssl_party {
    void *derive, *sign, *verify;
    uint8_t d[KLN_MAX_FIELD_BYTES]; /* of field_bytes bytes, as is the secret */
    uint8_t secret[KLN_MAX_FIELD_BYTES], peer[KLN_MAX_POINT_BYTES];
    uint8_t der[SIGNATURES][KLN_MAX_SIGNATURE_BYTES + 9];
    size_t peer_len, der_len[SIGNATURES];
} openssl_party;

/* `provider` is from openssl_load_provider, or NULL for OpenSSL's own code. */
bool openssl_open_party(openssl_party *party, const kln_curve *curve, void *provider);
void openssl_close_party(openssl_party *party);

void openssl_derive(const void *party, size_t first, size_t count);
void openssl_sign(const void *party, size_t first, size_t count);
void openssl_verify(const void *party, size_t first, size_t count);

#endif
