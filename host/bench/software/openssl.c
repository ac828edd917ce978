#include "openssl.h"

#include <dlfcn.h>
#include <stdlib.h>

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
    X(int, EC_POINT_mul, void *, void *, void *, void *, void *, void *)

#define DECLARE(result, name, ...) static result (*name)(__VA_ARGS__);
FUNCTIONS(DECLARE)

static bool loaded;

const char *openssl_load(void) {
    const char *path = getenv("KLEINIAN_LIBCRYPTO");
    void *library = dlopen(path && *path ? path : "libcrypto.so.3", RTLD_NOW);
#define RESOLVE(result, name, ...) &&(*(void **)&name = dlsym(library, #name))
    loaded = library FUNCTIONS(RESOLVE);
    return loaded ? OpenSSL_version(0) : NULL;
}

bool openssl_open(openssl_products *o, const kln_curve *curve, const kln_point *p,
                  uint8_t scalars[SCALARS][KLN_MAX_FIELD_BYTES]) {
    o->group = loaded ? EC_GROUP_new_by_curve_name(OBJ_sn2nid(kln_curve_name(curve))) : NULL;
    if (!o->group)
        return false;
    o->context = BN_CTX_new();
    o->point = EC_POINT_new(o->group);
    o->result = EC_POINT_new(o->group);
    for (size_t i = 0; i < SCALARS; i++)
        o->scalars[i] = BN_bin2bn(scalars[i], (int)kln_curve_field_bytes(curve), NULL);
    uint8_t sec1[KLN_MAX_POINT_BYTES];
    size_t len = sizeof sec1;
    if (!kln_point_encode(curve, sec1, &len, p, false) &&
        EC_POINT_oct2point(o->group, o->point, sec1, len, o->context))
        return true;
    openssl_close(o);
    return false;
}

void openssl_close(openssl_products *o) {
    for (size_t i = 0; i < SCALARS; i++)
        BN_free(o->scalars[i]);
    EC_POINT_free(o->point);
    EC_POINT_free(o->result);
    BN_CTX_free(o->context);
    EC_GROUP_free(o->group);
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
