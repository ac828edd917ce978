/* The OpenSSL provider.
 *
 * While it is preferred, OpenSSL hands it every EC key, whatever the curve. So each key and each
 * operation wraps its counterpart in a private copy of the default provider. That copy holds and
 * converts all parameters, and computes on the curves that are not ours. */
#ifndef KLN_PROVIDER_H
#define KLN_PROVIDER_H

#include <pthread.h>
#include <stdio.h>

#include <kleinian.h>
#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/params.h>

#include "builtin.h"

typedef struct provider_state {
    const OSSL_CORE_HANDLE *core;
    OSSL_FUNC_core_new_error_fn *new_error;
    OSSL_FUNC_core_set_error_debug_fn *set_error_debug;
    OSSL_FUNC_core_vset_error_fn *vset_error;

    OSSL_LIB_CTX *library; /* private, with the default provider alone */
    OSSL_PROVIDER *builtin;
    void *builtin_context;
    kln_random random;

    char *address; /* of the device; NULL for software */
    char *log_path;
    bool software_for_other_curves;

    pthread_mutex_t lock; /* held while the device is in use */
    kln_device *device;
    struct provider_state *next; /* in engine.c's list of all that are loaded */
} provider_state;

/* A reason code is a kln_status, or one of these. */
enum {
    REASON_UNKNOWN_CURVE = 128,
    REASON_MISSING_KEY,
    REASON_NONCE_TYPE,
    REASON_LOG,
    REASON_URI,
    REASON_KEY_IN_SLOT,
    REASON_END
};

/* Puts an error on OpenSSL's queue, and returns 0. */
#define FAIL(provider, reason, ...)                                                                \
    raise_error(provider, __FILE__, __LINE__, __func__, reason, __VA_ARGS__)
__attribute__((format(printf, 6, 7))) int raise_error(const provider_state *provider,
                                                      const char *file, int line,
                                                      const char *function, unsigned reason,
                                                      const char *format, ...);

/* Begin and end the life of `lock` and `device`. */
void engine_start(provider_state *provider);
void engine_stop(provider_state *provider);

/* NULL, with an error raised, if the configured engine cannot be had. */
kln_engine *engine_acquire(provider_state *provider, const kln_curve *curve);
/* The same for the device, whatever its curve, which goes to `curve`. */
kln_engine *engine_acquire_core(provider_state *provider, const kln_curve **curve);
/* Ends the use of an engine. Returns 1 for KLN_OK, and raises an error for any other status but a
 * wrong signature. */
int engine_release(provider_state *provider, kln_engine *engine, const char *operation,
                   const kln_curve *curve, kln_status status);

/* A key in the library's form. Operations keep a copy. */
typedef struct {
    const kln_curve *curve; /* NULL if the default provider computes */
    bool unknown_curve;     /* explicit binary parameters that match no named curve */
    bool has_private, has_public;
    uint8_t d[KLN_MAX_FIELD_BYTES]; /* at the field's width; zero if it did not fit */
    kln_point public_key;
    bool in_slot; /* the private half is in the core, and `d` is not used */
    unsigned slot;
} key_material;

static inline kln_slot_key slot_key_of(const key_material *key) {
    return (kln_slot_key){key->slot, key->public_key};
}

/* What store.c passes through OpenSSL to keys.c. Of the material it gives the curve, the public key
 * and the slot. */
typedef struct {
    provider_state *provider;
    key_material material;
} key_reference;

typedef struct {
    provider_state *provider;
    void *builtin;
    key_material material;
} key_object;

/* Copies a number between big-endian bytes and the native order of an OSSL_PARAM, either way. */
static inline void swap_native(uint8_t *out, const uint8_t *in, size_t len) {
    for (size_t i = 0; i < len; i++)
        out[i] = in[__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? i : len - 1 - i];
}

/* Takes over `builtin_key`, which may be NULL after a failure. */
key_object *key_wrap(provider_state *provider, void *builtin_key);
void key_free(void *key);
int key_import(void *key, int selection, const OSSL_PARAM params[]);

/* 1 if the key has the selected halves and a curve that is allowed; else raises an error. */
int key_usable(const provider_state *provider, const key_material *material, int selection);

OSSL_FUNC_keymgmt_gen_init_fn keygen_init;
OSSL_FUNC_keymgmt_gen_set_template_fn keygen_set_template;
OSSL_FUNC_keymgmt_gen_set_params_fn keygen_set_params;
OSSL_FUNC_keymgmt_gen_settable_params_fn keygen_settable_params;
OSSL_FUNC_keymgmt_gen_fn keygen_generate;
OSSL_FUNC_keymgmt_gen_cleanup_fn keygen_cleanup;

#define DISPATCH(id, function) {OSSL_FUNC_##id, (void (*)(void))function}
extern const OSSL_DISPATCH key_functions[], ecdh_functions[], ecdsa_functions[], store_functions[];

#endif
