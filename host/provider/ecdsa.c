/* ECDSA, of a digest or of a message. */
#include "provider.h"

#include "signature_der.h"

/* OpenSSL 3.0 lacks this parameter. With 1, the nonce is that of RFC 6979. */
#define NONCE_TYPE "nonce-type"

typedef struct {
    provider_state *provider;
    void *builtin;
    key_material key;
    unsigned nonce_type;
    EVP_MD *digest;      /* NULL until one is named */
    EVP_MD_CTX *message; /* what has been hashed so far, on our curves */
} signer;

static void ecdsa_free(void *context) {
    signer *self = context;
    if (self->builtin)
        builtin.signature_freectx(self->builtin);
    EVP_MD_CTX_free(self->message);
    EVP_MD_free(self->digest);
    OPENSSL_clear_free(self, sizeof *self);
}

/* The properties are dropped: they would choose among providers that the private context lacks. */
static void *ecdsa_new(void *context, const char *properties) {
    (void)properties;
    signer *self = OPENSSL_zalloc(sizeof *self);
    if (!self)
        return NULL;
    self->provider = context;
    if ((self->builtin = builtin.signature_newctx(self->provider->builtin_context, NULL)))
        return self;
    ecdsa_free(self);
    return NULL;
}

static void *ecdsa_dup(void *context) {
    signer *self = context, *copy = OPENSSL_memdup(self, sizeof *self);
    if (!copy)
        return NULL;
    copy->builtin = builtin.signature_dupctx(self->builtin);
    copy->message = self->message ? EVP_MD_CTX_new() : NULL;
    if (copy->digest)
        EVP_MD_up_ref(copy->digest);
    if (copy->builtin &&
        (!self->message || (copy->message && EVP_MD_CTX_copy_ex(copy->message, self->message))))
        return copy;
    ecdsa_free(copy);
    return NULL;
}

/* Takes the digest that the default provider's context now names. */
static int follow_digest(signer *self) {
    char name[64] = "";
    OSSL_PARAM params[] = {OSSL_PARAM_utf8_string(OSSL_SIGNATURE_PARAM_DIGEST, name, sizeof name),
                           OSSL_PARAM_END};
    if (!builtin.signature_get_ctx_params(self->builtin, params))
        return 0;
    EVP_MD_free(self->digest);
    self->digest = *name ? EVP_MD_fetch(self->provider->library, name, NULL) : NULL;
    return self->digest || !*name;
}

static bool builtin_has_nonce_type(signer *self) {
    return OSSL_PARAM_locate_const(
        builtin.signature_settable_ctx_params(self->builtin, self->provider->builtin_context),
        NONCE_TYPE);
}

/* Follows parameters that the default provider's context has accepted. */
static int follow_params(signer *self, const OSSL_PARAM params[]) {
    const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, NONCE_TYPE);
    unsigned type = self->nonce_type;
    if (param && !OSSL_PARAM_get_uint(param, &type))
        return 0;
    if (type > (self->key.curve || builtin_has_nonce_type(self)))
        return FAIL(self->provider, REASON_NONCE_TYPE, "type %u on this curve", type);
    self->nonce_type = type;
    return !self->key.curve || follow_digest(self);
}

/* No key means the same key again. */
static int take_key(signer *self, const key_object *key, int half) {
    if (key)
        self->key = key->material;
    return key_usable(self->provider, &self->key, half);
}

static void *builtin_key(const key_object *key) {
    return key ? key->builtin : NULL;
}

static int ecdsa_sign_init(void *context, void *key, const OSSL_PARAM params[]) {
    signer *self = context;
    return take_key(self, key, OSSL_KEYMGMT_SELECT_PRIVATE_KEY) &&
           builtin.signature_sign_init(self->builtin, builtin_key(key), params) &&
           follow_params(self, params);
}

static int ecdsa_verify_init(void *context, void *key, const OSSL_PARAM params[]) {
    signer *self = context;
    return take_key(self, key, OSSL_KEYMGMT_SELECT_PUBLIC_KEY) &&
           builtin.signature_verify_init(self->builtin, builtin_key(key), params) &&
           follow_params(self, params);
}

static int check_digest_length(const signer *self, size_t len) {
    return !self->digest || len == (size_t)EVP_MD_get_size(self->digest) ||
           FAIL(self->provider, KLN_ERR_HASH, "%zu bytes for %s", len,
                EVP_MD_get0_name(self->digest));
}

static bool hash_once(void *digest, uint8_t *out, const uint8_t *data, size_t len) {
    return EVP_Digest(data, len, out, NULL, digest, NULL) == 1;
}

static kln_status sign_raw(const signer *self, kln_engine *engine, uint8_t *raw,
                           const uint8_t *digest, size_t digest_len) {
    const kln_curve *curve = self->key.curve;
    size_t len = KLN_MAX_SIGNATURE_BYTES, d_len = kln_curve_field_bytes(curve);
    if (self->key.in_slot) {
        kln_slot_key key = slot_key_of(&self->key);
        return self->nonce_type ? kln_slot_sign(engine, curve, raw, &len, &key, digest, digest_len)
                                : kln_slot_sign_randomized(engine, curve, raw, &len, &key, digest,
                                                           digest_len, &self->provider->random);
    }
    if (!self->nonce_type)
        return kln_ecdsa_sign_randomized(engine, curve, raw, &len, self->key.d, d_len, digest,
                                         digest_len, kln_sha256(), &self->provider->random);
    if (!self->digest)
        return KLN_ERR_HASH;
    kln_hash hash = {hash_once, self->digest, (size_t)EVP_MD_get_size(self->digest),
                     (size_t)EVP_MD_get_block_size(self->digest)};
    return kln_ecdsa_sign(engine, curve, raw, &len, self->key.d, d_len, digest, digest_len, &hash);
}

static int ecdsa_sign(void *context, unsigned char *der, size_t *len, size_t room,
                      const unsigned char *digest, size_t digest_len) {
    signer *self = context;
    const kln_curve *curve = self->key.curve;
    if (!curve || !der) /* without `der`, only the size is asked for */
        return builtin.signature_sign(self->builtin, der, len, room, digest, digest_len);
    if (!check_digest_length(self, digest_len))
        return 0;
    uint8_t raw[KLN_MAX_SIGNATURE_BYTES];
    kln_engine *engine = engine_acquire(self->provider, curve);
    if (!engine || !engine_release(self->provider, engine, "sign", curve,
                                   sign_raw(self, engine, raw, digest, digest_len)))
        return 0;
    return signature_to_der(der, len, room, raw, kln_curve_order_bytes(curve)) ||
           FAIL(self->provider, KLN_ERR_BUFFER, "%zu bytes for a signature", room);
}

static int ecdsa_verify(void *context, const unsigned char *der, size_t len,
                        const unsigned char *digest, size_t digest_len) {
    signer *self = context;
    const kln_curve *curve = self->key.curve;
    if (!curve)
        return builtin.signature_verify(self->builtin, der, len, digest, digest_len);
    if (!check_digest_length(self, digest_len))
        return 0;
    uint8_t raw[KLN_MAX_SIGNATURE_BYTES];
    size_t width = kln_curve_order_bytes(curve);
    if (!signature_from_der(raw, width, der, len))
        return FAIL(self->provider, KLN_ERR_SIGNATURE_FORMAT,
                    "not DER, or too large for the curve");
    kln_engine *engine = engine_acquire(self->provider, curve);
    return engine && engine_release(self->provider, engine, "verify", curve,
                                    kln_ecdsa_verify(engine, curve, raw, 2 * width,
                                                     &self->key.public_key, digest, digest_len));
}

static int start_message(signer *self) {
    if (!self->key.curve)
        return 1;
    if (!self->digest)
        return FAIL(self->provider, KLN_ERR_HASH, "no digest was named");
    if (!self->message && !(self->message = EVP_MD_CTX_new()))
        return 0;
    return EVP_DigestInit_ex2(self->message, self->digest, NULL);
}

static int ecdsa_digest_sign_init(void *context, const char *digest, void *key,
                                  const OSSL_PARAM params[]) {
    signer *self = context;
    return take_key(self, key, OSSL_KEYMGMT_SELECT_PRIVATE_KEY) &&
           builtin.signature_digest_sign_init(self->builtin, digest, builtin_key(key), params) &&
           follow_params(self, params) && start_message(self);
}

static int ecdsa_digest_verify_init(void *context, const char *digest, void *key,
                                    const OSSL_PARAM params[]) {
    signer *self = context;
    return take_key(self, key, OSSL_KEYMGMT_SELECT_PUBLIC_KEY) &&
           builtin.signature_digest_verify_init(self->builtin, digest, builtin_key(key), params) &&
           follow_params(self, params) && start_message(self);
}

static int ecdsa_digest_sign_update(void *context, const unsigned char *data, size_t len) {
    signer *self = context;
    if (!self->key.curve)
        return builtin.signature_digest_sign_update(self->builtin, data, len);
    return self->message && EVP_DigestUpdate(self->message, data, len);
}

static int ecdsa_digest_verify_update(void *context, const unsigned char *data, size_t len) {
    signer *self = context;
    if (!self->key.curve)
        return builtin.signature_digest_verify_update(self->builtin, data, len);
    return self->message && EVP_DigestUpdate(self->message, data, len);
}

static int ecdsa_digest_sign_final(void *context, unsigned char *der, size_t *len, size_t room) {
    signer *self = context;
    if (!self->key.curve || !der)
        return builtin.signature_digest_sign_final(self->builtin, der, len, room);
    uint8_t digest[EVP_MAX_MD_SIZE];
    unsigned digest_len;
    return self->message && EVP_DigestFinal_ex(self->message, digest, &digest_len) &&
           ecdsa_sign(self, der, len, room, digest, digest_len);
}

static int ecdsa_digest_verify_final(void *context, const unsigned char *der, size_t len) {
    signer *self = context;
    if (!self->key.curve)
        return builtin.signature_digest_verify_final(self->builtin, der, len);
    uint8_t digest[EVP_MAX_MD_SIZE];
    unsigned digest_len;
    return self->message && EVP_DigestFinal_ex(self->message, digest, &digest_len) &&
           ecdsa_verify(self, der, len, digest, digest_len);
}

static int ecdsa_get_params(void *context, OSSL_PARAM params[]) {
    signer *self = context;
    OSSL_PARAM *nonce_type = OSSL_PARAM_locate(params, NONCE_TYPE);
    return builtin.signature_get_ctx_params(self->builtin, params) &&
           (!nonce_type || OSSL_PARAM_set_uint(nonce_type, self->nonce_type));
}

static int ecdsa_set_params(void *context, const OSSL_PARAM params[]) {
    signer *self = context;
    return builtin.signature_set_ctx_params(self->builtin, params) && follow_params(self, params);
}

static const OSSL_PARAM *ecdsa_gettable_params(void *context, void *owner) {
    signer *self = context;
    return builtin.signature_gettable_ctx_params(self ? self->builtin : NULL,
                                                 ((provider_state *)owner)->builtin_context);
}

static const OSSL_PARAM *ecdsa_settable_params(void *context, void *owner) {
    static const OSSL_PARAM params[] = {
        OSSL_PARAM_utf8_string(OSSL_SIGNATURE_PARAM_DIGEST, NULL, 0),
        OSSL_PARAM_size_t(OSSL_SIGNATURE_PARAM_DIGEST_SIZE, NULL),
        OSSL_PARAM_utf8_string(OSSL_SIGNATURE_PARAM_PROPERTIES, NULL, 0),
        OSSL_PARAM_uint(NONCE_TYPE, NULL),
        OSSL_PARAM_END,
    };
    (void)context;
    (void)owner;
    return params;
}

const OSSL_DISPATCH ecdsa_functions[] = {
    DISPATCH(SIGNATURE_NEWCTX, ecdsa_new),
    DISPATCH(SIGNATURE_DUPCTX, ecdsa_dup),
    DISPATCH(SIGNATURE_FREECTX, ecdsa_free),
    DISPATCH(SIGNATURE_SIGN_INIT, ecdsa_sign_init),
    DISPATCH(SIGNATURE_SIGN, ecdsa_sign),
    DISPATCH(SIGNATURE_VERIFY_INIT, ecdsa_verify_init),
    DISPATCH(SIGNATURE_VERIFY, ecdsa_verify),
    DISPATCH(SIGNATURE_DIGEST_SIGN_INIT, ecdsa_digest_sign_init),
    DISPATCH(SIGNATURE_DIGEST_SIGN_UPDATE, ecdsa_digest_sign_update),
    DISPATCH(SIGNATURE_DIGEST_SIGN_FINAL, ecdsa_digest_sign_final),
    DISPATCH(SIGNATURE_DIGEST_VERIFY_INIT, ecdsa_digest_verify_init),
    DISPATCH(SIGNATURE_DIGEST_VERIFY_UPDATE, ecdsa_digest_verify_update),
    DISPATCH(SIGNATURE_DIGEST_VERIFY_FINAL, ecdsa_digest_verify_final),
    DISPATCH(SIGNATURE_GET_CTX_PARAMS, ecdsa_get_params),
    DISPATCH(SIGNATURE_GETTABLE_CTX_PARAMS, ecdsa_gettable_params),
    DISPATCH(SIGNATURE_SET_CTX_PARAMS, ecdsa_set_params),
    DISPATCH(SIGNATURE_SETTABLE_CTX_PARAMS, ecdsa_settable_params),
    {0, NULL},
};
