#include "signature_der.h"

#include <string.h>

#include <kleinian.h>
#include <openssl/ec.h>

/* A sequence of two integers: three headers, and a sign byte each. */
#define MAX_DER_BYTES (KLN_MAX_SIGNATURE_BYTES + 9)

bool signature_to_der(uint8_t *der, size_t *len, size_t room, const uint8_t *raw, size_t width) {
    ECDSA_SIG *pair = ECDSA_SIG_new();
    BIGNUM *r = BN_bin2bn(raw, (int)width, NULL), *s = BN_bin2bn(raw + width, (int)width, NULL);
    uint8_t encoded[MAX_DER_BYTES], *end = encoded;
    int written = 0;
    if (pair && ECDSA_SIG_set0(pair, r, s)) {
        written = i2d_ECDSA_SIG(pair, &end);
    } else {
        BN_free(r);
        BN_free(s);
    }
    ECDSA_SIG_free(pair);
    if (written <= 0 || (size_t)written > room)
        return false;
    memcpy(der, encoded, *len = (size_t)written);
    return true;
}

bool signature_from_der(uint8_t *raw, size_t width, const uint8_t *der, size_t len) {
    const uint8_t *next = der;
    ECDSA_SIG *pair = len <= MAX_DER_BYTES ? d2i_ECDSA_SIG(NULL, &next, (long)len) : NULL;
    bool fits = pair && BN_bn2binpad(ECDSA_SIG_get0_r(pair), raw, (int)width) >= 0 &&
                BN_bn2binpad(ECDSA_SIG_get0_s(pair), raw + width, (int)width) >= 0;
    ECDSA_SIG_free(pair);
    /* OpenSSL's parser also takes BER, negative numbers and bytes after the end. */
    uint8_t again[MAX_DER_BYTES];
    size_t again_len;
    return fits && signature_to_der(again, &again_len, sizeof again, raw, width) &&
           again_len == len && !memcmp(again, der, len);
}
