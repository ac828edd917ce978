#include "builtin.h"

#include <pthread.h>
#include <string.h>

#include <openssl/provider.h>

builtin_functions builtin;

/* The functions of the algorithm whose first name is `name`, or an empty table. */
static const OSSL_DISPATCH *find_algorithm(const OSSL_PROVIDER *provider, int operation,
                                           const char *name) {
    static const OSSL_DISPATCH none[] = {{0, NULL}};
    int no_cache;
    size_t len = strlen(name);
    const OSSL_ALGORITHM *algorithm = OSSL_PROVIDER_query_operation(provider, operation, &no_cache);
    for (; algorithm && algorithm->algorithm_names; algorithm++) {
        const char *names = algorithm->algorithm_names;
        if (strcspn(names, ":") == len && !strncmp(names, name, len))
            return algorithm->implementation;
    }
    return none;
}

static const OSSL_DISPATCH *find_function(const OSSL_DISPATCH *table, int id) {
    while (table->function_id && table->function_id != id)
        table++;
    return table;
}

static bool bind_all(const OSSL_PROVIDER *provider) {
#define BIND(name, id)                                                                             \
    if (!(builtin.name = OSSL_FUNC_##name(find_function(table, OSSL_FUNC_##id))))                  \
        return false;
    const OSSL_DISPATCH *table = find_algorithm(provider, OSSL_OP_KEYMGMT, "EC");
    BUILTIN_KEYMGMT(BIND)
    table = find_algorithm(provider, OSSL_OP_KEYEXCH, "ECDH");
    BUILTIN_KEYEXCH(BIND)
    table = find_algorithm(provider, OSSL_OP_SIGNATURE, "ECDSA");
    BUILTIN_SIGNATURE(BIND)
    return true;
}

bool builtin_bind(const OSSL_PROVIDER *default_provider) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool bound;
    pthread_mutex_lock(&lock);
    bool ok = bound = bound || bind_all(default_provider);
    pthread_mutex_unlock(&lock);
    return ok;
}
