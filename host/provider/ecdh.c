/* ECDH, plain or with the cofactor, and with X9.63's key derivation where that is asked for. */
#include "provider.h"

#include <string.h>

#include <openssl/kdf.h>

typedef struct {
    provider_state *provider;
    void *builtin;
    key_material own, peer;
} exchange;

/* Completes a copy of `model` with the default provider's context, which it takes over. */
static void *wrap(const exchange *model, void *inner) {
    exchange *self = inner ? OPENSSL_memdup(model, sizeof *model) : NULL;
    if (self)
        self->builtin = inner;
    else if (inner)
        builtin.keyexch_freectx(inner);
    return self;
}

static void *ecdh_new(void *context) {
    exchange model = {.provider = context};
    return wrap(&model, builtin.keyexch_newctx(model.provider->builtin_context));
}

static void *ecdh_dup(void *context) {
    exchange *self = context;
    return wrap(self, builtin.keyexch_dupctx(self->builtin));
}

static void ecdh_free(void *context) {
    exchange *self = context;
    builtin.keyexch_freectx(self->builtin);
    OPENSSL_clear_free(self, sizeof *self);
}

static int ecdh_init(void *context, void *object, const OSSL_PARAM params[]) {
    exchange *self = context;
    key_object *key = object;
    if (!key || !key_usable(self->provider, &key->material, 0) ||
        !builtin.keyexch_init(self->builtin, key->builtin, params))
        return 0;
    self->own = key->material;
    return 1;
}

static int ecdh_set_peer(void *context, void *object) {
    exchange *self = context;
    key_object *key = object;
    if (!key || !key_usable(self->provider, &key->material, 0) ||
        !builtin.keyexch_set_peer(self->builtin, key->builtin)) /* it compares the curves */
        return 0;
    self->peer = key->material;
    return 1;
}

static int shared_secret(exchange *self, uint8_t *secret, size_t len, bool cofactor) {
    const kln_curve *curve = self->own.curve;
    if (!key_usable(self->provider, &self->own, OSSL_KEYMGMT_SELECT_PRIVATE_KEY) ||
        !key_usable(self->provider, &self->peer, OSSL_KEYMGMT_SELECT_PUBLIC_KEY))
        return 0;
    kln_engine *engine = engine_acquire(self->provider, curve);
    if (!engine)
        return 0;
    const kln_slot_key key = slot_key_of(&self->own);
    const kln_point *peer = &self->peer.public_key;
    unsigned flags = cofactor ? KLN_ECDH_COFACTOR : 0;
    kln_status status = self->own.in_slot
                            ? kln_slot_ecdh(engine, curve, secret, &len, &key, peer, flags)
                            : kln_ecdh(engine, curve, secret, &len, self->own.d, len, peer, flags);
    return engine_release(self->provider, engine, "ecdh", curve, status);
}

static int derive_key(exchange *self, uint8_t *out, size_t out_len, uint8_t *secret, size_t len) {
    char digest[64] = "";
    void *info = NULL;
    OSSL_PARAM settings[] = {
        OSSL_PARAM_utf8_string(OSSL_EXCHANGE_PARAM_KDF_DIGEST, digest, sizeof digest),
        OSSL_PARAM_octet_ptr(OSSL_EXCHANGE_PARAM_KDF_UKM, &info, 0), OSSL_PARAM_END};
    if (!builtin.keyexch_get_ctx_params(self->builtin, settings))
        return 0;
    OSSL_PARAM params[] = {
        OSSL_PARAM_utf8_string(OSSL_KDF_PARAM_DIGEST, digest, strlen(digest)),
        OSSL_PARAM_octet_string(OSSL_KDF_PARAM_KEY, secret, len),
        OSSL_PARAM_octet_string(info ? OSSL_KDF_PARAM_INFO : NULL, info, settings[1].return_size),
        OSSL_PARAM_END};
    EVP_KDF *kdf = EVP_KDF_fetch(self->provider->library, OSSL_KDF_NAME_X963KDF, NULL);
    EVP_KDF_CTX *derivation = kdf ? EVP_KDF_CTX_new(kdf) : NULL;
    int ok = derivation && EVP_KDF_derive(derivation, out, out_len, params) > 0;
    EVP_KDF_CTX_free(derivation);
    EVP_KDF_free(kdf);
    return ok;
}

static int ecdh_derive(void *context, unsigned char *out, size_t *out_len, size_t room) {
    exchange *self = context;
    if (!self->own.curve || !out) /* without `out`, only the size is asked for */
        return builtin.keyexch_derive(self->builtin, out, out_len, room);

    int cofactor = 0;
    char kdf[64] = "";
    size_t kdf_len = 0;
    OSSL_PARAM settings[] = {OSSL_PARAM_int(OSSL_EXCHANGE_PARAM_EC_ECDH_COFACTOR_MODE, &cofactor),
                             OSSL_PARAM_utf8_string(OSSL_EXCHANGE_PARAM_KDF_TYPE, kdf, sizeof kdf),
                             OSSL_PARAM_size_t(OSSL_EXCHANGE_PARAM_KDF_OUTLEN, &kdf_len),
                             OSSL_PARAM_END};
    if (!builtin.keyexch_get_ctx_params(self->builtin, settings))
        return 0;
    if (*kdf && room < kdf_len)
        return FAIL(self->provider, KLN_ERR_BUFFER, "the derived key has %zu bytes", kdf_len);

    uint8_t secret[KLN_MAX_FIELD_BYTES];
    size_t len = kln_curve_field_bytes(self->own.curve);
    int ok = shared_secret(self, secret, len, cofactor);
    if (ok && *kdf) {
        ok = derive_key(self, out, *out_len = kdf_len, secret, len);
    } else if (ok) {
        *out_len = len < room ? len : room; /* the default provider truncates too */
        memcpy(out, secret, *out_len);
    }
    OPENSSL_cleanse(secret, sizeof secret);
    return ok;
}

static void *unwrap(void *context) {
    return context ? ((exchange *)context)->builtin : NULL;
}

static int ecdh_get_params(void *context, OSSL_PARAM params[]) {
    return builtin.keyexch_get_ctx_params(unwrap(context), params);
}

static int ecdh_set_params(void *context, const OSSL_PARAM params[]) {
    return builtin.keyexch_set_ctx_params(unwrap(context), params);
}

static const OSSL_PARAM *ecdh_gettable_params(void *context, void *owner) {
    return builtin.keyexch_gettable_ctx_params(unwrap(context),
                                               ((provider_state *)owner)->builtin_context);
}

static const OSSL_PARAM *ecdh_settable_params(void *context, void *owner) {
    return builtin.keyexch_settable_ctx_params(unwrap(context),
                                               ((provider_state *)owner)->builtin_context);
}

const OSSL_DISPATCH ecdh_functions[] = {
    DISPATCH(KEYEXCH_NEWCTX, ecdh_new),
    DISPATCH(KEYEXCH_DUPCTX, ecdh_dup),
    DISPATCH(KEYEXCH_FREECTX, ecdh_free),
    DISPATCH(KEYEXCH_INIT, ecdh_init),
    DISPATCH(KEYEXCH_SET_PEER, ecdh_set_peer),
    DISPATCH(KEYEXCH_DERIVE, ecdh_derive),
    DISPATCH(KEYEXCH_GET_CTX_PARAMS, ecdh_get_params),
    DISPATCH(KEYEXCH_GETTABLE_CTX_PARAMS, ecdh_gettable_params),
    DISPATCH(KEYEXCH_SET_CTX_PARAMS, ecdh_set_params),
    DISPATCH(KEYEXCH_SETTABLE_CTX_PARAMS, ecdh_settable_params),
    {0, NULL},
};
