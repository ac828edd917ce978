/* Keys by URI. `kleinian:slot=N` is the key in slot N of the configured core. */
#include "provider.h"

#include <stdlib.h>
#include <string.h>

#include <openssl/core_object.h>
#include <openssl/store.h>

typedef struct {
    unsigned slot;
    bool generate, host_seed;
} key_uri;

typedef struct {
    provider_state *provider;
    key_uri uri;
    int expected; /* an OSSL_STORE_INFO type, or 0 for any */
    bool ended;
} loader;

/* Steps over `word` if the text goes on with it. */
static bool skip(const char **text, const char *word) {
    size_t len = strlen(word);
    bool found = !strncasecmp(*text, word, len);
    *text += found ? len : 0;
    return found;
}

static bool parse_uri(key_uri *out, const char *text) {
    if (!skip(&text, "kleinian:slot="))
        return false;
    size_t digits = strspn(text, "0123456789");
    if (!digits || digits > 9)
        return false;
    out->slot = (unsigned)atoi(text);
    text += digits;
    out->generate = skip(&text, ";generate");
    out->host_seed = out->generate && skip(&text, ";host-seed");
    return !*text;
}

static void *store_open(void *context, const char *text) {
    loader model = {.provider = context};
    if (parse_uri(&model.uri, text))
        return OPENSSL_memdup(&model, sizeof model);
    FAIL(model.provider, REASON_URI, "the form is kleinian:slot=N[;generate[;host-seed]]");
    return NULL;
}

static int store_close(void *context) {
    OPENSSL_free(context);
    return 1;
}

static int store_set_params(void *context, const OSSL_PARAM params[]) {
    const OSSL_PARAM *expected = OSSL_PARAM_locate_const(params, OSSL_STORE_PARAM_EXPECT);
    return !expected || OSSL_PARAM_get_int(expected, &((loader *)context)->expected);
}

static const OSSL_PARAM *store_settable_params(void *context) {
    static const OSSL_PARAM params[] = {OSSL_PARAM_int(OSSL_STORE_PARAM_EXPECT, NULL),
                                        OSSL_PARAM_END};
    (void)context;
    return params;
}

/* Finds the slot's key, or makes one there if the URI asks for that and the slot is empty. */
static bool find_key(provider_state *provider, const key_uri *uri, key_material *out) {
    kln_engine *engine = engine_acquire_core(provider, &out->curve);
    if (!engine)
        return false;
    const char *operation = "open";
    kln_slot_key key;
    kln_status status = kln_slot_open(engine, out->curve, &key, uri->slot);
    if (status == KLN_ERR_SLOT_EMPTY && uri->generate) {
        operation = "keygen";
        status = kln_slot_generate(engine, out->curve, &key, uri->slot, KLN_SLOT_LONG_TERM,
                                   uri->host_seed ? &provider->random : NULL);
    }
    if (status == KLN_ERR_SLOT_EMPTY && !strncmp(provider->address, "sim:", 4))
        FAIL(provider, status,
             "a simulated core starts empty in each process; `kleinian serve` keeps one running");
    if (status == KLN_ERR_NO_ENTROPY)
        FAIL(provider, status,
             "with ;host-seed in the URI the host seeds the key, and so knows it");
    if (!engine_release(provider, engine, operation, out->curve, status))
        return false;
    out->slot = key.slot;
    out->public_key = key.public_key;
    return true;
}

/* OpenSSL hands the reference to keys.c, and sorts the key by the halves it has. */
static int store_load(void *context, OSSL_CALLBACK *callback, void *argument,
                      OSSL_PASSPHRASE_CALLBACK *passphrase, void *passphrase_argument) {
    (void)passphrase;
    (void)passphrase_argument;
    loader *self = context;
    self->ended = true;
    key_reference reference = {.provider = self->provider};
    reference.material.in_slot = self->expected != OSSL_STORE_INFO_PUBKEY;
    if (!find_key(self->provider, &self->uri, &reference.material))
        return 0;
    int type = OSSL_OBJECT_PKEY;
    OSSL_PARAM object[] = {
        OSSL_PARAM_int(OSSL_OBJECT_PARAM_TYPE, &type),
        OSSL_PARAM_utf8_string(OSSL_OBJECT_PARAM_DATA_TYPE, "EC", 2),
        OSSL_PARAM_octet_string(OSSL_OBJECT_PARAM_REFERENCE, &reference, sizeof reference),
        OSSL_PARAM_END};
    return callback(object, argument);
}

static int store_ended(void *context) {
    return ((loader *)context)->ended;
}

const OSSL_DISPATCH store_functions[] = {
    DISPATCH(STORE_OPEN, store_open),
    DISPATCH(STORE_CLOSE, store_close),
    DISPATCH(STORE_SET_CTX_PARAMS, store_set_params),
    DISPATCH(STORE_SETTABLE_CTX_PARAMS, store_settable_params),
    DISPATCH(STORE_LOAD, store_load),
    DISPATCH(STORE_EOF, store_ended),
    {0, NULL},
};
