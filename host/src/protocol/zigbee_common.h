/* What Zigbee's certificates and its key establishment share. */
#ifndef KLN_PROTOCOL_ZIGBEE_COMMON_H
#define KLN_PROTOCOL_ZIGBEE_COMMON_H

#include <kleinian/zigbee.h>

#include "common.h"

/* 1 or 2; 0 for a curve of neither suite. */
unsigned kln_zigbee_suite(const kln_curve *curve);

/* Of a compressed point, the only form that Zigbee sends. */
static inline size_t kln_zigbee_point_bytes(const kln_curve *curve) {
    return 1u + curve->field_bytes;
}

kln_status kln_zigbee_read_point(kln_engine *engine, const kln_curve *curve, kln_point *out,
                                 const uint8_t *data, size_t len);

/* kln_zigbee_parse, for a certificate that must be of this curve's suite and allow this usage. */
kln_status kln_zigbee_accept(const kln_curve *curve, kln_zigbee_fields *out,
                             const uint8_t *certificate, size_t len, unsigned usage);

static inline kln_status kln_zigbee_hash(const kln_aes *aes, uint8_t *digest, const uint8_t *data,
                                         size_t len) {
    kln_hash mmo = kln_aes_mmo(aes);
    return mmo.digest(mmo.context, digest, data, len) ? KLN_OK : KLN_ERR_AES;
}

#endif
