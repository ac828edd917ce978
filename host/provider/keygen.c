/* Key generation. The default provider first makes the parameters alone, which tell whose curve it
 * is. Then either we add a key pair to them, or it generates the whole key. */
#include "provider.h"

typedef struct {
    provider_state *provider;
    int selection;
    void *parameters, *whole; /* the default provider's generators */
} generator;

void keygen_cleanup(void *context) {
    generator *self = context;
    if (!self)
        return;
    builtin.keymgmt_gen_cleanup(self->parameters);
    builtin.keymgmt_gen_cleanup(self->whole);
    OPENSSL_free(self);
}

void *keygen_init(void *context, int selection, const OSSL_PARAM params[]) {
    generator *self = OPENSSL_zalloc(sizeof *self);
    if (!self)
        return NULL;
    self->provider = context;
    self->selection = selection;
    void *inner = self->provider->builtin_context;
    self->parameters = builtin.keymgmt_gen_init(inner, OSSL_KEYMGMT_SELECT_ALL_PARAMETERS, params);
    self->whole = builtin.keymgmt_gen_init(inner, selection, params);
    if (self->parameters && self->whole)
        return self;
    keygen_cleanup(self);
    return NULL;
}

int keygen_set_template(void *context, void *template) {
    generator *self = context;
    key_object *key = template;
    return key && builtin.keymgmt_gen_set_template(self->parameters, key->builtin) &&
           builtin.keymgmt_gen_set_template(self->whole, key->builtin);
}

int keygen_set_params(void *context, const OSSL_PARAM params[]) {
    generator *self = context;
    return builtin.keymgmt_gen_set_params(self->parameters, params) &&
           builtin.keymgmt_gen_set_params(self->whole, params);
}

const OSSL_PARAM *keygen_settable_params(void *context, void *provider_context) {
    generator *self = context;
    provider_state *provider = provider_context;
    return builtin.keymgmt_gen_settable_params(self ? self->whole : NULL,
                                               provider->builtin_context);
}

/* An import replaces the parameters too, so the pair is merged with a copy of them. */
typedef struct {
    key_object *key;
    const OSSL_PARAM *pair;
} pending_import;

static int import_with_parameters(const OSSL_PARAM parameters[], void *argument) {
    pending_import *pending = argument;
    OSSL_PARAM *all = OSSL_PARAM_merge(parameters, pending->pair);
    int ok = all && key_import(pending->key, OSSL_KEYMGMT_SELECT_ALL, all);
    OPENSSL_free(all);
    return ok;
}

static int add_key_pair(key_object *key) {
    provider_state *provider = key->provider;
    const kln_curve *curve = key->material.curve;
    kln_engine *engine = engine_acquire(provider, curve);
    if (!engine)
        return 0;
    uint8_t d[KLN_MAX_FIELD_BYTES], native[KLN_MAX_FIELD_BYTES], sec1[KLN_MAX_POINT_BYTES];
    size_t d_len = sizeof d, sec1_len = sizeof sec1;
    kln_point point;
    kln_status status = kln_keygen(engine, curve, d, &d_len, &point, &provider->random);
    if (!status)
        status = kln_point_encode(curve, sec1, &sec1_len, &point, false);
    int ok = engine_release(provider, engine, "keygen", curve, status);
    if (ok) {
        swap_native(native, d, d_len);
        OSSL_PARAM pair[] = {OSSL_PARAM_BN(OSSL_PKEY_PARAM_PRIV_KEY, native, d_len),
                             OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, sec1, sec1_len),
                             OSSL_PARAM_END};
        ok = builtin.keymgmt_export(key->builtin, OSSL_KEYMGMT_SELECT_ALL_PARAMETERS,
                                    import_with_parameters, &(pending_import){key, pair});
    }
    OPENSSL_cleanse(d, sizeof d);
    OPENSSL_cleanse(native, sizeof native);
    return ok;
}

void *keygen_generate(void *context, OSSL_CALLBACK *progress, void *argument) {
    generator *self = context;
    provider_state *provider = self->provider;
    key_object *key = key_wrap(provider, builtin.keymgmt_gen(self->parameters, progress, argument));
    if (!key || !(self->selection & OSSL_KEYMGMT_SELECT_KEYPAIR))
        return key;
    if (key->material.curve && add_key_pair(key))
        return key;
    bool delegate = !key->material.curve && key_usable(provider, &key->material, 0);
    key_free(key);
    return delegate ? key_wrap(provider, builtin.keymgmt_gen(self->whole, progress, argument))
                    : NULL;
}
