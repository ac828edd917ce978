/* AES-128 encryption (FIPS 197), in place of the AES unit of a Zigbee radio. It looks up secrets in
 * a table, which takes constant time only on a CPU without a cache, such as this one. */
#ifndef KLN_SOC_AES_H
#define KLN_SOC_AES_H

#include <stdint.h>

void aes_prepare(void); /* once, before the first block */
void aes_encrypt(uint8_t *out, const uint8_t *key, const uint8_t *block);

#endif
