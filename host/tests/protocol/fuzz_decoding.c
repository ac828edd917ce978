/* libFuzzer on what a peer sends: points and signatures. OpenSSL is the judge of points.
 *
 * An input is a byte for the decoder, a byte for the curve, and the data. */
#include <stdlib.h>
#include <string.h>

#include <kleinian.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/objects.h>

#include "../../provider/signature_der.h"

#define MAX_CURVES 256
#define REQUIRE(condition) ((condition) ? (void)0 : abort())

static bool openssl_accepts(size_t index, const uint8_t *data, size_t len, uint8_t *uncompressed) {
    static EC_GROUP *groups[MAX_CURVES];
    if (!groups[index])
        groups[index] = EC_GROUP_new_by_curve_name(OBJ_sn2nid(kln_curve_name(kln_curve_at(index))));
    const EC_GROUP *group = groups[index];
    EC_POINT *point = EC_POINT_new(group), *multiple = EC_POINT_new(group);
    bool valid = EC_POINT_oct2point(group, point, data, len, NULL) &&
                 !EC_POINT_is_at_infinity(group, point) &&
                 EC_POINT_mul(group, multiple, NULL, point, EC_GROUP_get0_order(group), NULL) &&
                 EC_POINT_is_at_infinity(group, multiple) &&
                 EC_POINT_point2oct(group, point, POINT_CONVERSION_UNCOMPRESSED, uncompressed,
                                    KLN_MAX_POINT_BYTES, NULL);
    EC_POINT_free(point);
    EC_POINT_free(multiple);
    ERR_clear_error();
    return valid;
}

static void fuzz_point(size_t index, const uint8_t *data, size_t len) {
    const kln_curve *curve = kln_curve_at(index);
    static const kln_point untouched;
    kln_point point = untouched;
    uint8_t ours[KLN_MAX_POINT_BYTES], theirs[KLN_MAX_POINT_BYTES];
    size_t ours_len = sizeof ours;
    bool accepted = !kln_point_decode(curve, &point, data, len);
    REQUIRE(accepted == openssl_accepts(index, data, len, theirs));
    if (!accepted) {
        REQUIRE(!memcmp(&point, &untouched, sizeof point));
        return;
    }
    REQUIRE(!kln_point_encode(curve, ours, &ours_len, &point, false));
    REQUIRE(!memcmp(ours, theirs, ours_len));
    ours_len = sizeof ours;
    REQUIRE(!kln_point_encode(curve, ours, &ours_len, &point, true));
    REQUIRE(data[0] > 3 || (ours_len == len && !memcmp(ours, data, len)));
}

static void fuzz_raw_keys(const kln_curve *curve, const uint8_t *data, size_t len) {
    uint8_t d[KLN_MAX_FIELD_BYTES], again[2 * KLN_MAX_FIELD_BYTES];
    for (kln_byte_order order = KLN_BIG_ENDIAN; order <= KLN_LITTLE_ENDIAN; order++) {
        kln_point point;
        size_t d_len = sizeof d;
        if (!kln_public_key_from_raw(curve, &point, data, len / 2, order) &&
            !kln_public_key_to_raw(curve, again, len / 2, &point, order))
            REQUIRE(!memcmp(again, data, len / 2 * 2));
        if (!kln_private_key_from_raw(curve, d, &d_len, data, len, order) &&
            !kln_private_key_to_raw(curve, again, len, d, d_len, order))
            REQUIRE(!memcmp(again, data, len));
    }
}

/* No seed is a signature of this digest, so one that passes is a forgery. */
static void fuzz_raw_signature(const kln_curve *curve, const uint8_t *data, size_t len) {
    static const uint8_t digest[32] = "nobody has ever signed this one";
    kln_status status = kln_ecdsa_verify(kln_software(), curve, data, len,
                                         kln_curve_generator(curve), digest, sizeof digest);
    REQUIRE(status == KLN_ERR_SIGNATURE || status == KLN_ERR_SIGNATURE_FORMAT);
}

static void fuzz_der_signature(const kln_curve *curve, const uint8_t *data, size_t len) {
    uint8_t raw[KLN_MAX_SIGNATURE_BYTES];
    size_t width = kln_curve_order_bytes(curve);
    if (signature_from_der(raw, width, data, len))
        fuzz_raw_signature(curve, raw, 2 * width);
    ERR_clear_error();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len) {
    static void (*const decoders[])(const kln_curve *, const uint8_t *, size_t) = {
        NULL, fuzz_raw_keys, fuzz_raw_signature, fuzz_der_signature};
    if (len < 2)
        return 0;
    size_t curves = 0;
    while (kln_curve_at(curves))
        curves++;
    size_t decoder = data[0] % 4, index = data[1] % curves;
    if (decoders[decoder])
        decoders[decoder](kln_curve_at(index), data + 2, len - 2);
    else
        fuzz_point(index, data + 2, len - 2);
    return 0;
}
