/* libFuzzer on what a Zigbee peer sends. An input is a byte for our suite, a byte for the length of
 * the certificate, the certificate, and the ephemeral data. */
#include <stdlib.h>
#include <string.h>

#include <kleinian.h>

#define ISSUER "OWNTESTC" /* of the seeds */
#define REQUIRE(condition) ((condition) ? (void)0 : abort())

static bool is_zero(const void *memory, size_t len) {
    const uint8_t *bytes = memory;
    return !bytes[0] && !memcmp(bytes, bytes + 1, len - 1);
}

static bool fill_alike(void *context, uint8_t *out, size_t len) {
    (void)context;
    return memset(out, 0x15, len);
}

/* An exchange that has just started, under an authority whose key is 1. */
typedef struct {
    uint8_t ca[KLN_ZIGBEE_MAX_POINT_BYTES], certificate[KLN_ZIGBEE_MAX_CERTIFICATE_BYTES];
    uint8_t key[KLN_MAX_FIELD_BYTES];
    kln_zigbee_identity identity;
    kln_zigbee_exchange started;
} side;

static void start(side *s, const kln_curve *curve) {
    const kln_random random = {fill_alike, NULL};
    kln_zigbee_fields fields = {.key_usage = KLN_ZIGBEE_KEY_AGREEMENT};
    memcpy(fields.issuer, ISSUER, sizeof fields.issuer);
    const kln_point *g = kln_curve_generator(curve);
    kln_zigbee_identity *id = &s->identity;
    *id = (kln_zigbee_identity){.aes = kln_system_aes(),
                                .certificate = s->certificate,
                                .certificate_len = sizeof s->certificate,
                                .ca = s->ca,
                                .ca_len = sizeof s->ca,
                                .private_key = s->key,
                                .private_key_len = sizeof s->key};
    uint8_t one = 1, data[KLN_ZIGBEE_MAX_POINT_BYTES];
    size_t len = sizeof data;
    REQUIRE(!kln_point_encode(curve, s->ca, &id->ca_len, g, true));
    REQUIRE(!kln_zigbee_issue(kln_software(), curve, s->certificate, &id->certificate_len, s->key,
                              &id->private_key_len, &fields, g, &one, 1, id->aes, &random));
    REQUIRE(!kln_zigbee_start(kln_software(), curve, &s->started, data, &len, KLN_ZIGBEE_RESPONDER,
                              id, &random));
}

static bool is_point(const kln_curve *curve, const uint8_t *data, size_t len) {
    kln_point point;
    return len == 1 + kln_curve_field_bytes(curve) && !kln_point_decode(curve, &point, data, len);
}

/* The standard's rules, by the offsets of its tables. */
static bool is_well_formed(const uint8_t *certificate, size_t len) {
    return len == 48 ||
           (len == 74 && certificate[0] == 0 && certificate[9] == 13 && certificate[10] == 8);
}

static bool is_acceptable(unsigned suite, const uint8_t *certificate, size_t len) {
    const kln_curve *curve = kln_zigbee_curve(suite);
    if (suite == 1)
        return len == 48 && !memcmp(certificate + 30, ISSUER, 8) &&
               is_point(curve, certificate, 22);
    return len == 74 && is_well_formed(certificate, len) && certificate[36] & 8 &&
           !memcmp(certificate + 11, ISSUER, 8) && is_point(curve, certificate + 37, 37);
}

static void fuzz_parser(const uint8_t *certificate, size_t len) {
    kln_zigbee_fields fields;
    memset(&fields, 0, sizeof fields);
    bool parsed = !kln_zigbee_parse(&fields, certificate, len);
    REQUIRE(parsed == is_well_formed(certificate, len));
    if (parsed)
        REQUIRE(!memcmp(fields.subject, certificate + (len == 48 ? 22 : 28), 8));
    else
        REQUIRE(is_zero(&fields, sizeof fields));
}

static void fuzz_exchange(unsigned suite, const uint8_t *certificate, size_t len,
                          const uint8_t *data, size_t data_len) {
    static side sides[3];
    const kln_curve *curve = kln_zigbee_curve(suite);
    if (!sides[suite].identity.aes)
        start(&sides[suite], curve);
    kln_zigbee_exchange exchange = sides[suite].started;
    uint8_t mac[KLN_AES_BYTES] = {0}, key[KLN_AES_BYTES] = {0};
    bool taken = !kln_zigbee_receive(kln_software(), curve, &exchange, mac, certificate, len, data,
                                     data_len, NULL);
    REQUIRE(taken == (is_acceptable(suite, certificate, len) && is_point(curve, data, data_len) &&
                      memcmp(certificate, sides[suite].certificate, len)));
    REQUIRE(taken != is_zero(mac, sizeof mac) && taken != is_zero(&exchange, sizeof exchange));
    REQUIRE(kln_zigbee_confirm(&exchange, key, mac, sizeof mac) ==
            (taken ? KLN_ERR_MAC : KLN_ERR_STEP));
    REQUIRE(is_zero(key, sizeof key) && is_zero(&exchange, sizeof exchange));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len) {
    if (len < 2 || data[1] > len - 2)
        return 0;
    size_t certificate_len = data[1];
    uint8_t *certificate = malloc(certificate_len); /* so that a read past its end is caught */
    memcpy(certificate, data + 2, certificate_len);
    fuzz_parser(certificate, certificate_len);
    fuzz_exchange(1 + data[0] % 2, certificate, certificate_len, data + 2 + certificate_len,
                  len - 2 - certificate_len);
    free(certificate);
    return 0;
}
