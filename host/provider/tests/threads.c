/* Threads that work through the provider at once, on one shared key and on their own. The default
 * provider judges every result. Prints the operations that succeeded and those that failed, and
 * aborts on a wrong result or on a failure without a reason of ours.
 *
 *     threads CURVE [fork]
 *
 * With "fork", children that are forked while a thread signs each sign once, and only they count.
 */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <openssl/err.h>
#include <openssl/evp.h>

#define THREADS 4
#define ROUNDS 5
#define OURS "provider=kleinian"
#define JUDGE "provider=default"
#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : (fputs(#condition "\n", stderr), ERR_print_errors_fp(stderr), abort()))

static const char *curve;
static EVP_PKEY *shared_key;
static atomic_int successes, failures;

static int counted(int ok) {
    if (ok) {
        successes++;
    } else {
        const char *library = ERR_lib_error_string(ERR_peek_error());
        REQUIRE(library && strstr(library, "kleinian") &&
                ERR_reason_error_string(ERR_peek_error()));
        failures++;
    }
    ERR_clear_error();
    return ok;
}

static int derive(const char *provider, EVP_PKEY *own, EVP_PKEY *peer, unsigned char *secret) {
    size_t len = 72;
    EVP_PKEY_CTX *first = EVP_PKEY_CTX_new_from_pkey(NULL, own, provider);
    REQUIRE(EVP_PKEY_derive_init(first) == 1 && EVP_PKEY_derive_set_peer_ex(first, peer, 0) == 1);
    EVP_PKEY_CTX *copy = EVP_PKEY_CTX_dup(first);
    EVP_PKEY_CTX_free(first);
    int ok = EVP_PKEY_derive(copy, secret, &len) == 1;
    EVP_PKEY_CTX_free(copy);
    return ok;
}

static int sign(const char *provider, EVP_PKEY *key, unsigned char *signature, size_t *len) {
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    *len = 160;
    REQUIRE(EVP_DigestSignInit_ex(context, NULL, NULL, NULL, provider, key, NULL) == 1);
    int ok = EVP_DigestSign(context, signature, len, (const unsigned char *)"text", 4) == 1;
    EVP_MD_CTX_free(context);
    return ok;
}

static int verify(const char *provider, EVP_PKEY *key, const unsigned char *signature, size_t len) {
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    REQUIRE(EVP_DigestVerifyInit_ex(context, NULL, NULL, NULL, provider, key, NULL) == 1);
    int ok = EVP_DigestVerify(context, signature, len, (const unsigned char *)"text", 4) == 1;
    EVP_MD_CTX_free(context);
    return ok;
}

static void *work(void *unused) {
    for (int round = 0; round < ROUNDS; round++) {
        unsigned char ours[72] = {0}, theirs[72] = {0}, signature[160];
        size_t len;
        if (counted(sign("?" OURS, shared_key, signature, &len)))
            REQUIRE(verify(JUDGE, shared_key, signature, len));
        EVP_PKEY *original = EVP_PKEY_Q_keygen(NULL, OURS, "EC", curve);
        if (!counted(original != NULL))
            continue;
        EVP_PKEY *key = EVP_PKEY_dup(original);
        EVP_PKEY_free(original);
        REQUIRE(derive(JUDGE, shared_key, key, theirs));
        if (counted(derive(OURS, key, shared_key, ours)))
            REQUIRE(!memcmp(ours, theirs, sizeof ours));
        REQUIRE(sign(JUDGE, key, signature, &len));
        counted(verify("?" OURS, key, signature, len));
        EVP_PKEY_free(key);
    }
    return unused;
}

static atomic_int signed_by_parent, stop;

static int sign_once(void) {
    unsigned char signature[160];
    size_t len;
    if (!sign("?" OURS, shared_key, signature, &len))
        return 0;
    REQUIRE(verify(JUDGE, shared_key, signature, len));
    return 1;
}

/* A fork is safe only while no thread holds a lock of OpenSSL's own. So this one sets everything up
 * once, and then spends nearly all its time in the provider, with the device. */
static void *keep_signing(void *unused) {
    unsigned char signature[160], digest[32] = {1};
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, shared_key, "?" OURS);
    REQUIRE(EVP_PKEY_sign_init(context) == 1);
    for (; !stop; signed_by_parent++)
        REQUIRE(EVP_PKEY_sign(context, signature, &(size_t){160}, digest, sizeof digest) == 1);
    EVP_PKEY_CTX_free(context);
    return unused;
}

static void fork_while_signing(void) {
    pthread_t signer;
    REQUIRE(sign_once() && !pthread_create(&signer, NULL, keep_signing, NULL));
    while (!signed_by_parent)
        usleep(1000);
    for (int i = 0; i < 6; i++) {
        usleep(1000);
        pid_t child = fork();
        if (!child) {
            alarm(30);
            _exit(!counted(sign_once()));
        }
        int status;
        REQUIRE(waitpid(child, &status, 0) == child && WIFEXITED(status));
        ++*(WEXITSTATUS(status) ? &failures : &successes);
    }
    stop = 1;
    pthread_join(signer, NULL);
}

static void work_on_threads(void) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        REQUIRE(!pthread_create(&threads[i], NULL, work, NULL));
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

int main(int argc, char **argv) {
    REQUIRE(argc >= 2 && (shared_key = EVP_PKEY_Q_keygen(NULL, JUDGE, "EC", curve = argv[1])));
    if (argc > 2)
        fork_while_signing();
    else
        work_on_threads();
    EVP_PKEY_free(shared_key);
    printf("%d %d\n", successes, failures);
    return 0;
}
