#include "openssl.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

enum { UNCOMPRESSED = 4 };

#define FUNCTIONS(X)                                                                               \
    X(const char *, OpenSSL_version, int)                                                          \
    X(int, OBJ_sn2nid, const char *)                                                               \
    X(void *, BN_CTX_new, void)                                                                    \
    X(void, BN_CTX_free, void *)                                                                   \
    X(void *, BN_bin2bn, const uint8_t *, int, void *)                                             \
    X(void, BN_free, void *)                                                                       \
    X(void *, EC_GROUP_new_by_curve_name, int)                                                     \
    X(void, EC_GROUP_free, void *)                                                                 \
    X(void *, EC_POINT_new, void *)                                                                \
    X(void, EC_POINT_free, void *)                                                                 \
    X(int, EC_POINT_oct2point, void *, void *, const uint8_t *, size_t, void *)                    \
    X(size_t, EC_POINT_point2oct, void *, void *, int, uint8_t *, size_t, void *)                  \
    X(void *, OSSL_LIB_CTX_new, void)                                                              \
    X(int, OSSL_PROVIDER_set_default_search_path, void *, const char *)                            \
    X(void *, OSSL_PROVIDER_load, void *, const char *)                                            \
    X(int, EVP_set_default_properties, void *, const char *)                                       \
    X(void *, EVP_PKEY_Q_keygen, void *, const char *, const char *, ...)                          \
    X(void *, EVP_PKEY_get0_provider, void *)                                                      \
    X(const char *, OSSL_PROVIDER_get0_name, void *)                                               \
    X(int, EVP_PKEY_get_bn_param, void *, const char *, void **)                                   \
    X(int, EVP_PKEY_get_octet_string_param, void *, const char *, uint8_t *, size_t, size_t *)     \
    X(int, BN_bn2binpad, void *, uint8_t *, int)                                                   \
    X(void, EVP_PKEY_free, void *)                                                                 \
    X(void *, EVP_PKEY_CTX_new_from_pkey, void *, void *, const char *)                            \
    X(void, EVP_PKEY_CTX_free, void *)                                                             \
    X(int, EVP_PKEY_derive_init, void *)                                                           \
    X(int, EVP_PKEY_derive_set_peer, void *, void *)                                               \
    X(int, EVP_PKEY_derive, void *, uint8_t *, size_t *)                                           \
    X(int, EVP_PKEY_sign_init, void *)                                                             \
    X(int, EVP_PKEY_sign, void *, uint8_t *, size_t *, const uint8_t *, size_t)                    \
    X(int, EVP_PKEY_verify_init, void *)                                                           \
    X(int, EVP_PKEY_verify, void *, const uint8_t *, size_t, const uint8_t *, size_t)              \
    X(int, EC_POINT_mul, void *, void *, void *, void *, void *, void *)

#define DECLARE(result, name, ...) static result (*name)(__VA_ARGS__);
FUNCTIONS(DECLARE)

static bool loaded;

const char *openssl_load(void) {
    const char *path = getenv("KLEINIAN_LIBCRYPTO");
    void *handle = dlopen(path && *path ? path : "libcrypto.so.3", RTLD_NOW);
#define RESOLVE(result, name, ...) &&(*(void **)&name = dlsym(handle, #name))
    loaded = handle FUNCTIONS(RESOLVE);
    return loaded ? OpenSSL_version(0) : NULL;
}

bool openssl_open(openssl_products *o, const kln_curve *curve, const kln_point *p,
                  const uint8_t *scalars) {
    o->group = loaded ? EC_GROUP_new_by_curve_name(OBJ_sn2nid(kln_curve_name(curve))) : NULL;
    if (!o->group)
        return false;
    o->context = BN_CTX_new();
    o->point = EC_POINT_new(o->group);
    o->result = EC_POINT_new(o->group);
    for (size_t i = 0; i < SCALARS; i++)
        o->scalars[i] =
            BN_bin2bn(scalars + i * KLN_MAX_FIELD_BYTES, (int)kln_curve_field_bytes(curve), NULL);
    uint8_t sec1[KLN_MAX_POINT_BYTES];
    size_t len = sizeof sec1;
    if (!kln_point_encode(curve, sec1, &len, p, false) &&
        EC_POINT_oct2point(o->group, o->point, sec1, len, o->context))
        return true;
    openssl_close(o);
    return false;
}

void openssl_close(openssl_products *o) {
    if (!o->group)
        return;
    for (size_t i = 0; i < SCALARS; i++)
        BN_free(o->scalars[i]);
    EC_POINT_free(o->point);
    EC_POINT_free(o->result);
    BN_CTX_free(o->context);
    EC_GROUP_free(o->group);
    o->group = NULL;
}

void openssl_multiply(const void *products, size_t first, size_t count) {
    const openssl_products *o = products;
    for (size_t i = first; i < first + count; i++)
        EC_POINT_mul(o->group, o->result, NULL, o->point, o->scalars[i % SCALARS], o->context);
}

size_t openssl_result(const openssl_products *o, uint8_t sec1[KLN_MAX_POINT_BYTES]) {
    return EC_POINT_point2oct(o->group, o->result, UNCOMPRESSED, sec1, KLN_MAX_POINT_BYTES,
                              o->context);
}

void *openssl_load_provider(const char *folder) {
    void *context = loaded ? OSSL_LIB_CTX_new() : NULL;
    bool ready = context && OSSL_PROVIDER_set_default_search_path(context, folder) &&
                 OSSL_PROVIDER_load(context, "kleinian") &&
                 OSSL_PROVIDER_load(context, "default") &&
                 EVP_set_default_properties(context, "?provider=kleinian");
    return ready ? context : NULL;
}

static const uint8_t digest[32] = {0x5a, 0xa5};

static void require(bool success, const char *step) {
    if (!success)
        fail(step, "OpenSSL failed");
}

bool openssl_open_party(openssl_party *o, const kln_curve *curve, void *provider) {
    const char *name = kln_curve_name(curve);
    void *key = loaded ? EVP_PKEY_Q_keygen(provider, NULL, "EC", name) : NULL, *d = NULL;
    if (!key)
        return false;
    void *peer = EVP_PKEY_Q_keygen(provider, NULL, "EC", name);
    require(!provider || !strcmp(OSSL_PROVIDER_get0_name(EVP_PKEY_get0_provider(key)), "kleinian"),
            "preferring the provider");
    require(peer && EVP_PKEY_get_bn_param(key, "priv", &d) &&
                BN_bn2binpad(d, o->d, (int)kln_curve_field_bytes(curve)) > 0 &&
                EVP_PKEY_get_octet_string_param(peer, "encoded-pub-key", o->peer, sizeof o->peer,
                                                &o->peer_len),
            "reading the keys");
    o->derive = EVP_PKEY_CTX_new_from_pkey(provider, key, NULL);
    o->sign = EVP_PKEY_CTX_new_from_pkey(provider, key, NULL);
    o->verify = EVP_PKEY_CTX_new_from_pkey(provider, key, NULL);
    size_t len = sizeof o->secret;
    require(EVP_PKEY_derive_init(o->derive) == 1 &&
                EVP_PKEY_derive_set_peer(o->derive, peer) == 1 &&
                EVP_PKEY_derive(o->derive, o->secret, &len) == 1,
            "ECDH");
    require(EVP_PKEY_sign_init(o->sign) == 1 && EVP_PKEY_verify_init(o->verify) == 1, "ECDSA");
    for (size_t i = 0; i < SIGNATURES; i++) {
        o->der_len[i] = sizeof o->der[i];
        require(EVP_PKEY_sign(o->sign, o->der[i], &o->der_len[i], digest, sizeof digest) == 1,
                "signing");
    }
    BN_free(d);
    EVP_PKEY_free(key);
    EVP_PKEY_free(peer);
    return true;
}

void openssl_close_party(openssl_party *o) {
    if (!o->derive)
        return;
    EVP_PKEY_CTX_free(o->derive);
    EVP_PKEY_CTX_free(o->sign);
    EVP_PKEY_CTX_free(o->verify);
    o->derive = NULL;
}

void openssl_derive(const void *party, size_t first, size_t count) {
    const openssl_party *o = party;
    uint8_t secret[sizeof o->secret];
    for ((void)first; count--;)
        require(EVP_PKEY_derive(o->derive, secret, &(size_t){sizeof secret}) == 1, "ECDH");
}

void openssl_sign(const void *party, size_t first, size_t count) {
    const openssl_party *o = party;
    uint8_t der[sizeof o->der[0]];
    for ((void)first; count--;)
        require(EVP_PKEY_sign(o->sign, der, &(size_t){sizeof der}, digest, sizeof digest) == 1,
                "signing");
}

void openssl_verify(const void *party, size_t first, size_t count) {
    const openssl_party *o = party;
    for (size_t i = first; i < first + count; i++)
        require(EVP_PKEY_verify(o->verify, o->der[i % SIGNATURES], o->der_len[i % SIGNATURES],
                                digest, sizeof digest) == 1,
                "verification");
}
