/* Ready-made callbacks. libcrypto is loaded at run time, so that the library builds without
 * OpenSSL's headers, and runs without OpenSSL for a caller that brings its own hash. */
#if __STDC_HOSTED__

#include <dlfcn.h>
#include <pthread.h>
#include <sys/random.h>

#include <kleinian/protocol.h>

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

static void load_libcrypto(void) {
    static const char *const files[] = {"libcrypto.so.3", "libcrypto.so.4", "libcrypto.so.1.1"};
    void *library = NULL;
    for (size_t i = 0; !library && i < sizeof files / sizeof *files; i++)
        library = dlopen(files[i], RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return;
    /* From version 3 on, an algorithm that was not fetched is looked up again at every use. */
    void *(*fetch)(void *, const char *, const char *) = dlsym(library, "EVP_MD_fetch");
    void *(*by_name)(const char *) = dlsym(library, "EVP_get_digestbyname");
    evp_digest = dlsym(library, "EVP_Digest");
    if (!evp_digest || (!fetch && !by_name))
        return;
    for (size_t i = 0; i < HASH_COUNT; i++)
        hashes[i].hash.context =
            fetch ? fetch(NULL, hashes[i].name, NULL) : by_name(hashes[i].name);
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
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (name && same_but_for_hyphens(name, "sha256"))
        return kln_sha256();
    pthread_once(&once, load_libcrypto);
    for (size_t i = 0; name && i < HASH_COUNT; i++)
        if (same_but_for_hyphens(name, hashes[i].name) && hashes[i].hash.context)
            return &hashes[i].hash;
    return NULL;
}

#endif
