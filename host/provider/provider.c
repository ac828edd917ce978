/* The entry point: configuration, the algorithms on offer, and errors. */
#define _GNU_SOURCE /* secure_getenv */
#include "provider.h"

#include <stdlib.h>
#include <string.h>

#include <openssl/provider.h>
#include <openssl/rand.h>

int raise_error(const provider_state *provider, const char *file, int line, const char *function,
                unsigned reason, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    provider->new_error(provider->core);
    provider->set_error_debug(provider->core, file, line, function);
    provider->vset_error(provider->core, reason, format, arguments);
    va_end(arguments);
    return 0;
}

static OSSL_ITEM reasons[REASON_END] = {
    {REASON_UNKNOWN_CURVE, "the explicit curve parameters match no known curve"},
    {REASON_MISSING_KEY, "a key is missing"},
    {REASON_NONCE_TYPE, "the nonce type is not supported"},
    {REASON_LOG, "the log cannot be written"},
    {REASON_URI, "the key's URI is malformed"},
    {REASON_KEY_IN_SLOT, "a private key never leaves its slot"},
};

static void add_status_reasons(void) {
    OSSL_ITEM *next = reasons + (REASON_END - REASON_UNKNOWN_CURVE);
    for (unsigned status = 1; status < REASON_UNKNOWN_CURVE; status++)
        *next++ = (OSSL_ITEM){status, (void *)kln_status_string(status)};
}

static const OSSL_ITEM *get_reason_strings(void *context) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)context;
    pthread_once(&once, add_status_reasons);
    return reasons;
}

static const OSSL_ALGORITHM *query_operation(void *context, int operation, int *no_cache) {
    static const char properties[] = "provider=kleinian";
    static const OSSL_ALGORITHM keys[2] = {
        {"EC:id-ecPublicKey:1.2.840.10045.2.1", properties, key_functions, "Kleinian EC keys"}};
    static const OSSL_ALGORITHM ecdh[2] = {{"ECDH", properties, ecdh_functions, "Kleinian ECDH"}};
    static const OSSL_ALGORITHM ecdsa[2] = {
        {"ECDSA", properties, ecdsa_functions, "Kleinian ECDSA"}};
    static const OSSL_ALGORITHM store[2] = {
        {"kleinian", properties, store_functions, "Kleinian key slots"}};
    (void)context;
    *no_cache = 0;
    switch (operation) {
    case OSSL_OP_KEYMGMT:
        return keys;
    case OSSL_OP_KEYEXCH:
        return ecdh;
    case OSSL_OP_SIGNATURE:
        return ecdsa;
    case OSSL_OP_STORE:
        return store;
    default:
        return NULL;
    }
}

/* libssl takes a group only from the provider whose keys it would use for it. So we name all the
 * default provider's groups, and it keeps the EC ones. */
static int get_capabilities(void *context, const char *capability, OSSL_CALLBACK *callback,
                            void *argument) {
    provider_state *provider = context;
    return strcasecmp(capability, "TLS-GROUP") ||
           OSSL_PROVIDER_get_capabilities(provider->builtin, capability, callback, argument);
}

static const OSSL_PARAM *gettable_params(void *context) {
    static const OSSL_PARAM params[] = {
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, NULL, 0),
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, NULL, 0),
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_BUILDINFO, NULL, 0),
        OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, NULL),
        OSSL_PARAM_END,
    };
    (void)context;
    return params;
}

static bool answer(OSSL_PARAM params[], const char *name, const char *text) {
    OSSL_PARAM *param = OSSL_PARAM_locate(params, name);
    return !param || OSSL_PARAM_set_utf8_ptr(param, text);
}

static int get_params(void *context, OSSL_PARAM params[]) {
    provider_state *provider = context;
    OSSL_PARAM *status = OSSL_PARAM_locate(params, OSSL_PROV_PARAM_STATUS);
    return answer(params, OSSL_PROV_PARAM_NAME, "Kleinian") &&
           answer(params, OSSL_PROV_PARAM_VERSION, KLN_VERSION) &&
           answer(params, OSSL_PROV_PARAM_BUILDINFO, provider->address ?: "soft") &&
           (!status || OSSL_PARAM_set_int(status, 1));
}

static void teardown(void *context) {
    provider_state *provider = context;
    engine_stop(provider);
    OPENSSL_free(provider->address);
    OPENSSL_free(provider->log_path);
    if (provider->builtin)
        OSSL_PROVIDER_unload(provider->builtin);
    OSSL_LIB_CTX_free(provider->library);
    OPENSSL_free(provider);
}

/* The environment wins over openssl.cnf. NULL if neither has the setting, or it is empty. */
static const char *setting(const provider_state *provider, OSSL_FUNC_core_get_params_fn *get,
                           const char *name, const char *variable) {
    char *value = secure_getenv(variable);
    OSSL_PARAM params[] = {OSSL_PARAM_utf8_ptr(name, &value, 0), OSSL_PARAM_END};
    if (!value || !*value)
        get(provider->core, params);
    return value && *value ? value : NULL;
}

/* No setting is checked here. OpenSSL may go on without a provider that fails to start, which
 * would be a silent switch to its own software. */
static bool configure(provider_state *provider, OSSL_FUNC_core_get_params_fn *get) {
    const char *address = setting(provider, get, "device", "KLEINIAN_DEVICE");
    const char *log_path = setting(provider, get, "log", "KLEINIAN_LOG");
    const char *others = setting(provider, get, "other_curves", "KLEINIAN_OTHER_CURVES");
    provider->software_for_other_curves = others && !strcmp(others, "soft");
    if (address && strcmp(address, "soft") && !(provider->address = OPENSSL_strdup(address)))
        return false;
    return !log_path || (provider->log_path = OPENSSL_strdup(log_path));
}

static bool fill_random(void *library, uint8_t *out, size_t len) {
    return RAND_priv_bytes_ex(library, out, len, 0) == 1;
}

static bool load_builtin(provider_state *provider) {
    if (!(provider->library = OSSL_LIB_CTX_new()) ||
        !(provider->builtin = OSSL_PROVIDER_load(provider->library, "default")))
        return false;
    provider->builtin_context = OSSL_PROVIDER_get0_provider_ctx(provider->builtin);
    provider->random = (kln_random){fill_random, provider->library};
    return builtin_bind(provider->builtin);
}

__attribute__((visibility("default"))) int OSSL_provider_init(const OSSL_CORE_HANDLE *core,
                                                              const OSSL_DISPATCH *in,
                                                              const OSSL_DISPATCH **out,
                                                              void **context) {
    static const OSSL_DISPATCH functions[] = {
        DISPATCH(PROVIDER_TEARDOWN, teardown),
        DISPATCH(PROVIDER_GETTABLE_PARAMS, gettable_params),
        DISPATCH(PROVIDER_GET_PARAMS, get_params),
        DISPATCH(PROVIDER_QUERY_OPERATION, query_operation),
        DISPATCH(PROVIDER_GET_REASON_STRINGS, get_reason_strings),
        DISPATCH(PROVIDER_GET_CAPABILITIES, get_capabilities),
        {0, NULL},
    };
    provider_state *provider = OPENSSL_zalloc(sizeof *provider);
    if (!provider)
        return 0;
    provider->core = core;
    engine_start(provider);

    OSSL_FUNC_core_get_params_fn *get = NULL;
    for (; in->function_id; in++) {
        if (in->function_id == OSSL_FUNC_CORE_GET_PARAMS)
            get = OSSL_FUNC_core_get_params(in);
        else if (in->function_id == OSSL_FUNC_CORE_NEW_ERROR)
            provider->new_error = OSSL_FUNC_core_new_error(in);
        else if (in->function_id == OSSL_FUNC_CORE_SET_ERROR_DEBUG)
            provider->set_error_debug = OSSL_FUNC_core_set_error_debug(in);
        else if (in->function_id == OSSL_FUNC_CORE_VSET_ERROR)
            provider->vset_error = OSSL_FUNC_core_vset_error(in);
    }
    if (!get || !provider->new_error || !provider->set_error_debug || !provider->vset_error ||
        !configure(provider, get) || !load_builtin(provider)) {
        teardown(provider);
        return 0;
    }
    *out = functions;
    *context = provider;
    return 1;
}
