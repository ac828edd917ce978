/* The default provider's EC functions, called directly. */
#ifndef KLN_PROVIDER_BUILTIN_H
#define KLN_PROVIDER_BUILTIN_H

#include <stdbool.h>

#include <openssl/core_dispatch.h>

#define BUILTIN_KEYMGMT(X)                                                                         \
    X(keymgmt_new, KEYMGMT_NEW)                                                                    \
    X(keymgmt_free, KEYMGMT_FREE)                                                                  \
    X(keymgmt_dup, KEYMGMT_DUP)                                                                    \
    X(keymgmt_has, KEYMGMT_HAS)                                                                    \
    X(keymgmt_match, KEYMGMT_MATCH)                                                                \
    X(keymgmt_validate, KEYMGMT_VALIDATE)                                                          \
    X(keymgmt_import, KEYMGMT_IMPORT)                                                              \
    X(keymgmt_import_types, KEYMGMT_IMPORT_TYPES)                                                  \
    X(keymgmt_export, KEYMGMT_EXPORT)                                                              \
    X(keymgmt_export_types, KEYMGMT_EXPORT_TYPES)                                                  \
    X(keymgmt_get_params, KEYMGMT_GET_PARAMS)                                                      \
    X(keymgmt_gettable_params, KEYMGMT_GETTABLE_PARAMS)                                            \
    X(keymgmt_set_params, KEYMGMT_SET_PARAMS)                                                      \
    X(keymgmt_settable_params, KEYMGMT_SETTABLE_PARAMS)                                            \
    X(keymgmt_gen_init, KEYMGMT_GEN_INIT)                                                          \
    X(keymgmt_gen_set_template, KEYMGMT_GEN_SET_TEMPLATE)                                          \
    X(keymgmt_gen_set_params, KEYMGMT_GEN_SET_PARAMS)                                              \
    X(keymgmt_gen_settable_params, KEYMGMT_GEN_SETTABLE_PARAMS)                                    \
    X(keymgmt_gen, KEYMGMT_GEN)                                                                    \
    X(keymgmt_gen_cleanup, KEYMGMT_GEN_CLEANUP)

#define BUILTIN_KEYEXCH(X)                                                                         \
    X(keyexch_newctx, KEYEXCH_NEWCTX)                                                              \
    X(keyexch_freectx, KEYEXCH_FREECTX)                                                            \
    X(keyexch_dupctx, KEYEXCH_DUPCTX)                                                              \
    X(keyexch_init, KEYEXCH_INIT)                                                                  \
    X(keyexch_set_peer, KEYEXCH_SET_PEER)                                                          \
    X(keyexch_derive, KEYEXCH_DERIVE)                                                              \
    X(keyexch_get_ctx_params, KEYEXCH_GET_CTX_PARAMS)                                              \
    X(keyexch_gettable_ctx_params, KEYEXCH_GETTABLE_CTX_PARAMS)                                    \
    X(keyexch_set_ctx_params, KEYEXCH_SET_CTX_PARAMS)                                              \
    X(keyexch_settable_ctx_params, KEYEXCH_SETTABLE_CTX_PARAMS)

#define BUILTIN_SIGNATURE(X)                                                                       \
    X(signature_newctx, SIGNATURE_NEWCTX)                                                          \
    X(signature_freectx, SIGNATURE_FREECTX)                                                        \
    X(signature_dupctx, SIGNATURE_DUPCTX)                                                          \
    X(signature_sign_init, SIGNATURE_SIGN_INIT)                                                    \
    X(signature_sign, SIGNATURE_SIGN)                                                              \
    X(signature_verify_init, SIGNATURE_VERIFY_INIT)                                                \
    X(signature_verify, SIGNATURE_VERIFY)                                                          \
    X(signature_digest_sign_init, SIGNATURE_DIGEST_SIGN_INIT)                                      \
    X(signature_digest_sign_update, SIGNATURE_DIGEST_SIGN_UPDATE)                                  \
    X(signature_digest_sign_final, SIGNATURE_DIGEST_SIGN_FINAL)                                    \
    X(signature_digest_verify_init, SIGNATURE_DIGEST_VERIFY_INIT)                                  \
    X(signature_digest_verify_update, SIGNATURE_DIGEST_VERIFY_UPDATE)                              \
    X(signature_digest_verify_final, SIGNATURE_DIGEST_VERIFY_FINAL)                                \
    X(signature_get_ctx_params, SIGNATURE_GET_CTX_PARAMS)                                          \
    X(signature_gettable_ctx_params, SIGNATURE_GETTABLE_CTX_PARAMS)                                \
    X(signature_set_ctx_params, SIGNATURE_SET_CTX_PARAMS)                                          \
    X(signature_settable_ctx_params, SIGNATURE_SETTABLE_CTX_PARAMS)

#define BUILTIN_MEMBER(name, id) OSSL_FUNC_##name##_fn *name;
typedef struct {
    BUILTIN_KEYMGMT(BUILTIN_MEMBER)
    BUILTIN_KEYEXCH(BUILTIN_MEMBER)
    BUILTIN_SIGNATURE(BUILTIN_MEMBER)
} builtin_functions;

/* Global, since some callbacks get no context. The code is the same in every library context. */
extern builtin_functions builtin;

/* Fills `builtin`. False if the default provider lacks a function. */
bool builtin_bind(const OSSL_PROVIDER *default_provider);

#endif
