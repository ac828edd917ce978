/* For each length below 200, prints the digest of so many bytes 0, 1, 2 and so on, their HMAC under
 * that digest, and their HMAC under a key of zeros. */
#include <stdio.h>

#include "protocol/hmac.h"

static void print(const uint8_t *digest) {
    for (int i = 0; i < 32; i++)
        printf("%02x", digest[i]);
    putchar('\n');
}

int main(void) {
    const kln_hash *sha256 = kln_sha256();
    uint8_t message[200], digest[32], mac[32];
    for (size_t len = 0; len < sizeof message; len++) {
        message[len] = (uint8_t)len;
        sha256->digest(sha256->context, digest, message, len);
        print(digest);
        for (int zeros = 0; zeros < 2; zeros++) {
            kln_hmac hmac;
            kln_hmac_set_key(&hmac, sha256, zeros ? NULL : digest);
            kln_hmac_of(&hmac, mac, message, len);
            print(mac);
        }
    }
    return 0;
}
