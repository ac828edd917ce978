/* Runs every protocol with its secrets marked undefined, so that Valgrind reports any branch or
 * address that depends on one. With the argument "leak" it also misuses a secret, as a control. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <kleinian.h>
#include <valgrind/memcheck.h>

#include "core/secret.h"

#define CHECK(call) ((call) == KLN_OK ? (void)0 : (puts(#call " failed"), exit(2)))

void kln_declassify(const void *memory, size_t len) {
    (void)VALGRIND_MAKE_MEM_DEFINED(memory, len);
}

static bool fill_secret(void *context, uint8_t *out, size_t len) {
    (void)context;
    for (size_t i = 0; i < len; i++)
        out[i] = (uint8_t)rand();
    (void)VALGRIND_MAKE_MEM_UNDEFINED(out, len);
    return true;
}

static void require_secret(const uint8_t *bytes, size_t len) {
    uint8_t undefined = 0;
    if (VALGRIND_GET_VBITS(bytes + len - 1, &undefined, 1) != 1 || !undefined) {
        puts("a secret is not being followed");
        exit(2);
    }
}

static void run(kln_engine *engine, const kln_curve *curve, bool leak) {
    const kln_random random = {fill_secret, NULL};
    const kln_hash *hash = kln_system_hash("sha256");
    const uint8_t digest[32] = {1, 2, 3};
    uint8_t d[KLN_MAX_FIELD_BYTES], e[KLN_MAX_FIELD_BYTES], out[KLN_MAX_SIGNATURE_BYTES];
    size_t n = sizeof d, len;
    kln_point q, ephemeral;

    CHECK(kln_keygen(engine, curve, d, &n, &q, &random));
    CHECK(kln_keygen(engine, curve, e, &n, &ephemeral, &random));
    require_secret(d, n);
    if (leak && d[n - 1] & 1)
        puts("odd");
    CHECK(kln_key_pair_check(engine, curve, d, n, &q));

    CHECK(kln_private_key_to_raw(curve, out, sizeof d, d, n, KLN_LITTLE_ENDIAN));
    CHECK(kln_private_key_from_raw(curve, d, &n, out, sizeof d, KLN_LITTLE_ENDIAN));

    len = sizeof out;
    CHECK(kln_ecdh(engine, curve, out, &len, d, n, &ephemeral,
                   KLN_ECDH_COFACTOR | KLN_ECDH_WHOLE_POINT));
    require_secret(out, len);
    CHECK(kln_ecmqv(engine, curve, out, &len, d, n, e, n, &ephemeral, &q, &q, 0));
    require_secret(out, len);
    CHECK(kln_ecqv_private_key(curve, out, &len, d, n, e, n, digest, sizeof digest));
    require_secret(out, len);

    len = sizeof out;
    CHECK(kln_ecdsa_sign(engine, curve, out, &len, d, n, digest, sizeof digest, hash));
    CHECK(kln_ecdsa_sign_randomized(engine, curve, out, &len, d, n, digest, sizeof digest, hash,
                                    &random));
    CHECK(kln_ecdsa_sign_randomized(engine, curve, out, &len, d, n, digest, sizeof digest, NULL,
                                    &random));
    CHECK(kln_ecdsa_verify(engine, curve, out, len, &q, digest, sizeof digest));
}

int main(int argc, char **argv) {
    bool leak = argc > 1 && !strcmp(argv[1], "leak");
    size_t count = 0;
    while (count < (leak ? 1 : SIZE_MAX) && kln_curve_at(count))
        run(kln_software(), kln_curve_at(count++), leak);
    printf("%zu curves\n", count);
    return 0;
}
