/* The two certificate formats of Zigbee Smart Energy (annex C.4.2), and ECQV (SEC 4) over them. */
#include "zigbee_common.h"

/* Each as it is on the wire. Numbers are big-endian. */
typedef struct {
    uint8_t reconstruction[22], subject[8], issuer[8], attributes[10];
} suite_1;

typedef struct {
    uint8_t type, serial[8], curve, hash, issuer[8], valid_from[5], valid_for[4], subject[8];
    uint8_t key_usage, reconstruction[37];
} suite_2;

_Static_assert(sizeof(suite_1) == 48 && sizeof(suite_2) == KLN_ZIGBEE_MAX_CERTIFICATE_BYTES, "");

/* The only values that suite 2 allows. */
enum { TYPE_WITHOUT_EXTENSIONS = 0, CURVE_SECT283K1 = 13, HASH_AES_MMO = 8 };

/* Copies a member between a layout and the fields, in either direction. */
#define COPY(to, from, member)                                                                     \
    kln_copy((to)->member, (from)->member,                                                         \
             sizeof(to)->member < sizeof(from)->member ? sizeof(to)->member                        \
                                                       : sizeof(from)->member)

const kln_curve *kln_zigbee_curve(unsigned suite) {
    return kln_curve_by_name(suite == 1 ? "sect163k1" : suite == 2 ? "sect283k1" : NULL);
}

unsigned kln_zigbee_suite(const kln_curve *curve) {
    return !curve ? 0 : curve == kln_zigbee_curve(1) ? 1 : curve == kln_zigbee_curve(2) ? 2 : 0;
}

static uint64_t load_number(const uint8_t *bytes, size_t len) {
    uint64_t value = 0;
    while (len--)
        value = value << 8 | *bytes++;
    return value;
}

static void store_number(uint8_t *bytes, size_t len, uint64_t value) {
    for (; len--; value >>= 8)
        bytes[len] = (uint8_t)value;
}

kln_status kln_zigbee_parse(kln_zigbee_fields *out, const uint8_t *certificate, size_t len) {
    if (!out || (len && !certificate))
        return KLN_ERR_ARGUMENT;
    kln_zigbee_fields fields;
    kln_wipe(&fields, sizeof fields);
    if (len == sizeof(suite_1)) {
        const suite_1 *wire = (const suite_1 *)certificate;
        fields.suite = 1;
        fields.key_usage = KLN_ZIGBEE_KEY_AGREEMENT | KLN_ZIGBEE_DIGITAL_SIGNATURE;
        COPY(&fields, wire, reconstruction);
        COPY(&fields, wire, subject);
        COPY(&fields, wire, issuer);
        COPY(&fields, wire, attributes);
    } else if (len == sizeof(suite_2)) {
        const suite_2 *wire = (const suite_2 *)certificate;
        if (wire->type != TYPE_WITHOUT_EXTENSIONS || wire->curve != CURVE_SECT283K1 ||
            wire->hash != HASH_AES_MMO)
            return KLN_ERR_CERTIFICATE_FORMAT;
        fields.suite = 2;
        fields.key_usage = wire->key_usage;
        fields.valid_from = load_number(wire->valid_from, sizeof wire->valid_from);
        fields.valid_for = (uint32_t)load_number(wire->valid_for, sizeof wire->valid_for);
        COPY(&fields, wire, reconstruction);
        COPY(&fields, wire, subject);
        COPY(&fields, wire, issuer);
        COPY(&fields, wire, serial);
    } else {
        return KLN_ERR_CERTIFICATE_LENGTH;
    }
    kln_copy(out, &fields, sizeof fields);
    return KLN_OK;
}

static void write_certificate(uint8_t *certificate, const kln_zigbee_fields *fields) {
    if (fields->suite == 1) {
        suite_1 *wire = (suite_1 *)certificate;
        COPY(wire, fields, reconstruction);
        COPY(wire, fields, subject);
        COPY(wire, fields, issuer);
        COPY(wire, fields, attributes);
    } else {
        suite_2 *wire = (suite_2 *)certificate;
        wire->type = TYPE_WITHOUT_EXTENSIONS;
        wire->curve = CURVE_SECT283K1;
        wire->hash = HASH_AES_MMO;
        wire->key_usage = fields->key_usage;
        store_number(wire->valid_from, sizeof wire->valid_from, fields->valid_from);
        store_number(wire->valid_for, sizeof wire->valid_for, fields->valid_for);
        COPY(wire, fields, reconstruction);
        COPY(wire, fields, subject);
        COPY(wire, fields, issuer);
        COPY(wire, fields, serial);
    }
}

kln_status kln_zigbee_accept(const kln_curve *curve, kln_zigbee_fields *out,
                             const uint8_t *certificate, size_t len, unsigned usage) {
    if (!curve)
        return KLN_ERR_ARGUMENT;
    KLN_TRY(kln_zigbee_parse(out, certificate, len));
    if (out->suite != kln_zigbee_suite(curve))
        return KLN_ERR_SUITE;
    return usage & ~(unsigned)out->key_usage ? KLN_ERR_KEY_USAGE : KLN_OK;
}

kln_status kln_zigbee_read_point(kln_engine *engine, const kln_curve *curve, kln_point *out,
                                 const uint8_t *data, size_t len) {
    if (len != kln_zigbee_point_bytes(curve))
        return KLN_ERR_POINT_LENGTH;
    if (data && data[0] != 2 && data[0] != 3)
        return KLN_ERR_POINT_FORMAT;
    return kln_point_decode_on(engine, curve, out, data, len);
}

kln_status kln_zigbee_public_key(kln_engine *engine, const kln_curve *curve, kln_point *out,
                                 const uint8_t *certificate, size_t len, const uint8_t *ca,
                                 size_t ca_len, unsigned usage, const kln_aes *aes) {
    kln_zigbee_fields fields;
    kln_point authority, reconstruction;
    uint8_t digest[KLN_AES_BYTES];
    KLN_TRY(kln_zigbee_accept(curve, &fields, certificate, len, usage));
    KLN_TRY(kln_zigbee_read_point(engine, curve, &authority, ca, ca_len));
    KLN_TRY(kln_zigbee_read_point(engine, curve, &reconstruction, fields.reconstruction,
                                  kln_zigbee_point_bytes(curve)));
    KLN_TRY(kln_zigbee_hash(aes, digest, certificate, len));
    return kln_ecqv_public_key(engine, curve, out, &reconstruction, &authority, digest,
                               sizeof digest);
}

/* SEC 4, section 3.4. With a fresh k, the certificate holds request + kG. The contribution is
 * ek + ca_d, the same sum that the subject then makes of its own key and the contribution. */
kln_status kln_zigbee_issue(kln_engine *engine, const kln_curve *curve, uint8_t *certificate,
                            size_t *len, uint8_t *contribution, size_t *contribution_len,
                            const kln_zigbee_fields *fields, const kln_point *request,
                            const uint8_t *ca_d, size_t ca_d_len, const kln_aes *aes,
                            const kln_random *random) {
    if (!curve || !fields || fields->valid_from >> 8 * sizeof((suite_2 *)0)->valid_from)
        return KLN_ERR_ARGUMENT;
    kln_zigbee_fields issued = *fields;
    issued.suite = (uint8_t)kln_zigbee_suite(curve);
    if (!issued.suite)
        return KLN_ERR_SUITE;
    size_t wire_len = issued.suite == 1 ? sizeof(suite_1) : sizeof(suite_2);
    KLN_TRY(kln_check_room(certificate, len, wire_len));
    KLN_TRY(kln_check_room(contribution, contribution_len, curve->order_bytes));
    KLN_TRY(kln_private_key_check(curve, ca_d, ca_d_len));

    KLN_WIPED(kln_bytes) k;
    kln_point point;
    uint8_t wire[KLN_ZIGBEE_MAX_CERTIFICATE_BYTES], digest[KLN_AES_BYTES];
    size_t k_len = sizeof k, point_len = sizeof issued.reconstruction;
    KLN_TRY(kln_keygen(engine, curve, k, &k_len, &point, random));
    KLN_TRY(kln_add(engine, curve, &point, &point, request));
    if (point.infinity)
        return KLN_ERR_INFINITY;
    KLN_TRY(kln_point_encode_on(engine, curve, issued.reconstruction, &point_len, &point, true));
    write_certificate(wire, &issued);
    KLN_TRY(kln_zigbee_hash(aes, digest, wire, wire_len));
    KLN_TRY(kln_ecqv_private_key(curve, contribution, contribution_len, k, k_len, ca_d, ca_d_len,
                                 digest, sizeof digest));
    kln_copy(certificate, wire, wire_len);
    *len = wire_len;
    return KLN_OK;
}
