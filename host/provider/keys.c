/* Key management.
 *
 * Importing a key refuses only what the default provider refuses, and needs no engine. If an
 * import failed, OpenSSL would quietly do the operation itself. The operations do the refusing. */
#include "provider.h"

#include <string.h>

#include <openssl/obj_mac.h>

static void read_curve(key_object *key) {
    char name[64] = "", field[64] = "";
    OSSL_PARAM by_name[] = {OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, name, sizeof name),
                            OSSL_PARAM_END};
    OSSL_PARAM by_field[] = {
        OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_EC_FIELD_TYPE, field, sizeof field), OSSL_PARAM_END};
    if (!builtin.keymgmt_has(key->builtin, OSSL_KEYMGMT_SELECT_DOMAIN_PARAMETERS))
        return;
    /* Explicit parameters come back with a name if they equal those of a named curve. */
    builtin.keymgmt_get_params(key->builtin, by_name);
    key->material.curve = kln_curve_by_name(name);
    if (!*name) {
        builtin.keymgmt_get_params(key->builtin, by_field);
        key->material.unknown_curve = strcmp(field, SN_X9_62_prime_field);
    }
}

/* Reads a number at the field's width. If there is none that fits, `out` is left alone. */
static bool read_number(const key_object *key, const char *name, uint8_t *out) {
    size_t len = kln_curve_field_bytes(key->material.curve);
    uint8_t native[KLN_MAX_FIELD_BYTES] = {0};
    OSSL_PARAM params[] = {OSSL_PARAM_BN(name, native, len), OSSL_PARAM_END};
    bool found = builtin.keymgmt_get_params(key->builtin, params) && OSSL_PARAM_modified(params) &&
                 params->return_size <= len;
    if (found) { /* it may be shorter than its buffer */
        size_t written = params->return_size;
        memset(out, 0, len - written);
        swap_native(out + len - written, native, written);
    }
    OPENSSL_cleanse(native, sizeof native);
    return found;
}

/* The point is not checked here: the engine that gets it does that. */
static void read_public(key_object *key) {
    uint8_t x[KLN_MAX_FIELD_BYTES], y[KLN_MAX_FIELD_BYTES];
    if (read_number(key, OSSL_PKEY_PARAM_EC_PUB_X, x) &&
        read_number(key, OSSL_PKEY_PARAM_EC_PUB_Y, y))
        kln_point_set(key->material.curve, &key->material.public_key, x, y);
    else
        key->material.public_key.infinity = 1;
}

/* Follows every change of the default provider's key. A key stays in its slot unless it is given a
 * private half; if its public half changes, the library finds that the two do not agree. */
static void refresh(key_object *key) {
    key_material *material = &key->material;
    *material = (key_material){.in_slot = material->in_slot, .slot = material->slot};
    material->has_private = builtin.keymgmt_has(key->builtin, OSSL_KEYMGMT_SELECT_PRIVATE_KEY);
    material->has_public = builtin.keymgmt_has(key->builtin, OSSL_KEYMGMT_SELECT_PUBLIC_KEY);
    read_curve(key);
    material->in_slot &= material->curve && !material->has_private;
    if (material->curve && material->has_private)
        read_number(key, OSSL_PKEY_PARAM_PRIV_KEY, material->d);
    if (material->curve && material->has_public)
        read_public(key);
}

key_object *key_wrap(provider_state *provider, void *builtin_key) {
    key_object *key = builtin_key ? OPENSSL_secure_zalloc(sizeof *key) : NULL;
    if (!key) {
        builtin.keymgmt_free(builtin_key);
        return NULL;
    }
    key->provider = provider;
    key->builtin = builtin_key;
    refresh(key);
    return key;
}

int key_usable(const provider_state *provider, const key_material *material, int selection) {
    if (material->unknown_curve)
        return FAIL(provider, REASON_UNKNOWN_CURVE, "over a binary field");
    if (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY && !material->has_private && !material->in_slot)
        return FAIL(provider, REASON_MISSING_KEY, "no private key");
    if (selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY && !material->has_public)
        return FAIL(provider, REASON_MISSING_KEY, "no public key");
    return 1;
}

static void *key_new(void *context) {
    provider_state *provider = context;
    return key_wrap(provider, builtin.keymgmt_new(provider->builtin_context));
}

void key_free(void *object) {
    key_object *key = object;
    if (key)
        builtin.keymgmt_free(key->builtin);
    OPENSSL_secure_clear_free(key, sizeof *key);
}

static void *unwrap(const void *key) {
    return key ? ((const key_object *)key)->builtin : NULL;
}

static void *key_dup(const void *object, int selection) {
    const key_object *key = object;
    key_object *copy = key_wrap(key->provider, builtin.keymgmt_dup(key->builtin, selection));
    if (copy && key->material.in_slot && selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY)
        copy->material = key->material;
    return copy;
}

int key_import(void *key, int selection, const OSSL_PARAM params[]) {
    int ok = builtin.keymgmt_import(unwrap(key), selection, params);
    if (key)
        refresh(key);
    return ok;
}

/* The default provider gets the public half alone. */
static void *key_load(const void *bytes, size_t size) {
    const key_reference *reference = bytes;
    if (size != sizeof *reference)
        return NULL;
    const key_material *material = &reference->material;
    uint8_t sec1[KLN_MAX_POINT_BYTES];
    size_t len = sizeof sec1;
    if (kln_point_encode(material->curve, sec1, &len, &material->public_key, false))
        return NULL;
    char *name = (char *)kln_curve_name(material->curve);
    OSSL_PARAM params[] = {OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, name, strlen(name)),
                           OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, sec1, len),
                           OSSL_PARAM_END};
    key_object *key = key_new(reference->provider);
    if (!key || !key_import(key, OSSL_KEYMGMT_SELECT_ALL, params)) {
        key_free(key);
        return NULL;
    }
    key->material.in_slot = material->in_slot;
    key->material.slot = material->slot;
    return key;
}

static int key_set_params(void *key, const OSSL_PARAM params[]) {
    int ok = builtin.keymgmt_set_params(unwrap(key), params);
    if (key)
        refresh(key);
    return ok;
}

static kln_status check(kln_engine *engine, const key_material *key, int halves) {
    size_t len = kln_curve_field_bytes(key->curve);
    if (halves == OSSL_KEYMGMT_SELECT_PUBLIC_KEY)
        return kln_public_key_check(engine, key->curve, &key->public_key);
    if (key->in_slot) {
        kln_slot_key held = slot_key_of(key);
        return kln_slot_check(engine, key->curve, &held);
    }
    if (halves == OSSL_KEYMGMT_SELECT_PRIVATE_KEY)
        return kln_private_key_check(key->curve, key->d, len);
    return kln_key_pair_check(engine, key->curve, key->d, len, &key->public_key);
}

/* A quick check gets the full one, which is cheap here. */
static int key_validate(const void *object, int selection, int depth) {
    const key_object *key = object;
    const kln_curve *curve = key->material.curve;
    int halves = curve ? selection & OSSL_KEYMGMT_SELECT_KEYPAIR : 0;
    if (!key_usable(key->provider, &key->material, halves) ||
        !builtin.keymgmt_validate(key->builtin, selection & ~halves, depth))
        return 0;
    if (!halves)
        return 1;
    kln_engine *engine = engine_acquire(key->provider, curve);
    return engine && engine_release(key->provider, engine, "check", curve,
                                    check(engine, &key->material, halves));
}

static bool is_in_slot(const key_object *key) {
    return key && key->material.in_slot;
}

static int key_has(const void *key, int selection) {
    if (is_in_slot(key))
        selection &= ~OSSL_KEYMGMT_SELECT_PRIVATE_KEY;
    return builtin.keymgmt_has(unwrap(key), selection);
}

static int key_match(const void *a, const void *b, int selection) {
    return builtin.keymgmt_match(unwrap(a), unwrap(b), selection);
}

/* The refusal also tells OpenSSL that only this provider can use the key. */
static int key_export(void *key, int selection, OSSL_CALLBACK *callback, void *argument) {
    const key_object *held = key;
    if (is_in_slot(held) && selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY)
        return FAIL(held->provider, REASON_KEY_IN_SLOT, "slot %u", held->material.slot);
    return builtin.keymgmt_export(unwrap(key), selection, callback, argument);
}

static int key_get_params(void *key, OSSL_PARAM params[]) {
    return builtin.keymgmt_get_params(unwrap(key), params);
}

static const OSSL_PARAM *key_gettable_params(void *context) {
    return builtin.keymgmt_gettable_params(((provider_state *)context)->builtin_context);
}

static const OSSL_PARAM *key_settable_params(void *context) {
    return builtin.keymgmt_settable_params(((provider_state *)context)->builtin_context);
}

static const OSSL_PARAM *key_import_types(int selection) {
    return builtin.keymgmt_import_types(selection);
}

static const OSSL_PARAM *key_export_types(int selection) {
    return builtin.keymgmt_export_types(selection);
}

static const char *key_operation_name(int operation) {
    return operation == OSSL_OP_KEYEXCH ? "ECDH" : operation == OSSL_OP_SIGNATURE ? "ECDSA" : NULL;
}

const OSSL_DISPATCH key_functions[] = {
    DISPATCH(KEYMGMT_NEW, key_new),
    DISPATCH(KEYMGMT_FREE, key_free),
    DISPATCH(KEYMGMT_DUP, key_dup),
    DISPATCH(KEYMGMT_LOAD, key_load),
    DISPATCH(KEYMGMT_HAS, key_has),
    DISPATCH(KEYMGMT_MATCH, key_match),
    DISPATCH(KEYMGMT_VALIDATE, key_validate),
    DISPATCH(KEYMGMT_IMPORT, key_import),
    DISPATCH(KEYMGMT_IMPORT_TYPES, key_import_types),
    DISPATCH(KEYMGMT_EXPORT, key_export),
    DISPATCH(KEYMGMT_EXPORT_TYPES, key_export_types),
    DISPATCH(KEYMGMT_GET_PARAMS, key_get_params),
    DISPATCH(KEYMGMT_GETTABLE_PARAMS, key_gettable_params),
    DISPATCH(KEYMGMT_SET_PARAMS, key_set_params),
    DISPATCH(KEYMGMT_SETTABLE_PARAMS, key_settable_params),
    DISPATCH(KEYMGMT_QUERY_OPERATION_NAME, key_operation_name),
    DISPATCH(KEYMGMT_GEN_INIT, keygen_init),
    DISPATCH(KEYMGMT_GEN_SET_TEMPLATE, keygen_set_template),
    DISPATCH(KEYMGMT_GEN_SET_PARAMS, keygen_set_params),
    DISPATCH(KEYMGMT_GEN_SETTABLE_PARAMS, keygen_settable_params),
    DISPATCH(KEYMGMT_GEN, keygen_generate),
    DISPATCH(KEYMGMT_GEN_CLEANUP, keygen_cleanup),
    {0, NULL},
};
