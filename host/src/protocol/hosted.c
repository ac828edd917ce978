/* Ready-made callbacks. libcrypto is loaded at run time, so that the library builds without
 * OpenSSL's headers, and runs without OpenSSL for a caller that brings its own callbacks. */
#if __STDC_HOSTED__

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#include <kleinian/zigbee.h>

#include "core/bytes.h"

static bool fill_from_system(void *context, uint8_t *out, size_t len) {
    enum { ENTROPY_LIMIT = 256 }; /* getentropy gives no more in one call */
    (void)context;
    for (size_t done = 0; done < len; done += ENTROPY_LIMIT)
        if (getentropy(out + done, len - done < ENTROPY_LIMIT ? len - done : ENTROPY_LIMIT))
            return false;
    return true;
}

const kln_random *kln_system_random(void) {
    static const kln_random source = {fill_from_system, NULL};
    return &source;
}

static int (*evp_digest)(const void *data, size_t len, unsigned char *out, unsigned *out_len,
                         const void *algorithm, void *engine);

static bool digest_with_libcrypto(void *algorithm, uint8_t *out, const uint8_t *data, size_t len) {
    return evp_digest(data, len, out, NULL, algorithm, NULL) == 1;
}

#define HASH(name, size, block_size)                                                               \
    {                                                                                              \
        name, {                                                                                    \
            digest_with_libcrypto, NULL, size, block_size                                          \
        }                                                                                          \
    }
static struct {
    const char *name;
    kln_hash hash; /* its context is libcrypto's EVP_MD, once that is found */
} hashes[] = {
    HASH("sha1", 20, 64),      HASH("sha224", 28, 64),    HASH("sha384", 48, 128),
    HASH("sha512", 64, 128),   HASH("sha3-224", 28, 144), HASH("sha3-256", 32, 136),
    HASH("sha3-384", 48, 104), HASH("sha3-512", 64, 72),
};
#define HASH_COUNT (sizeof hashes / sizeof *hashes)

static struct {
    const void *cipher; /* AES-128-ECB, once it and all of these are found */
    void *(*new_context)(void);
    int (*init)(void *context, const void *cipher, void *engine, const uint8_t *key,
                const void *iv);
    int (*update)(void *context, uint8_t *out, int *out_len, const uint8_t *in, int len);
    void (*free_context)(void *context); /* wipes the key schedule */
} evp;

static bool encrypt_with_libcrypto(void *unused, uint8_t *out, const uint8_t *key,
                                   const uint8_t *block) {
    (void)unused;
    int len = 0;
    void *context = evp.new_context();
    bool done = context && evp.init(context, evp.cipher, NULL, key, NULL) == 1 &&
                evp.update(context, out, &len, block, KLN_AES_BYTES) == 1;
    evp.free_context(context);
    return done && len == KLN_AES_BYTES;
}

/* From version 3 on, an algorithm that was not fetched is looked up again at every use. */
static void *find_algorithm(void *library, const char *fetcher, const char *older,
                            const char *name) {
    void *(*fetch)(void *, const char *, const char *) = dlsym(library, fetcher);
    void *(*by_name)(const char *) = dlsym(library, older);
    return fetch ? fetch(NULL, name, NULL) : by_name ? by_name(name) : NULL;
}

static void load_libcrypto(void) {
    static const char *const files[] = {"libcrypto.so.3", "libcrypto.so.4", "libcrypto.so.1.1"};
    void *library = NULL;
    for (size_t i = 0; !library && i < sizeof files / sizeof *files; i++)
        library = dlopen(files[i], RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return;
    evp_digest = dlsym(library, "EVP_Digest");
    for (size_t i = 0; evp_digest && i < HASH_COUNT; i++)
        hashes[i].hash.context =
            find_algorithm(library, "EVP_MD_fetch", "EVP_get_digestbyname", hashes[i].name);

    evp.new_context = dlsym(library, "EVP_CIPHER_CTX_new");
    evp.init = dlsym(library, "EVP_EncryptInit_ex");
    evp.update = dlsym(library, "EVP_EncryptUpdate");
    evp.free_context = dlsym(library, "EVP_CIPHER_CTX_free");
    if (evp.new_context && evp.init && evp.update && evp.free_context)
        evp.cipher =
            find_algorithm(library, "EVP_CIPHER_fetch", "EVP_get_cipherbyname", "aes-128-ecb");
}

static pthread_once_t loading = PTHREAD_ONCE_INIT;

const kln_aes *kln_system_aes(void) {
    static const kln_aes aes = {encrypt_with_libcrypto, NULL};
    pthread_once(&loading, load_libcrypto);
    return evp.cipher ? &aes : NULL;
}

static bool same_but_for_hyphens(const char *a, const char *b) {
    for (;; a++, b++) {
        a += *a == '-';
        b += *b == '-';
        if (kln_lower(*a) != kln_lower(*b))
            return false;
        if (!*a)
            return true;
    }
}

const kln_hash *kln_system_hash(const char *name) {
    if (name && same_but_for_hyphens(name, "sha256"))
        return kln_sha256();
    pthread_once(&loading, load_libcrypto);
    for (size_t i = 0; name && i < HASH_COUNT; i++)
        if (same_but_for_hyphens(name, hashes[i].name) && hashes[i].hash.context)
            return &hashes[i].hash;
    return NULL;
}

#endif
