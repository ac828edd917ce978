/* Between DER signatures and the library's r || s, of `width` bytes each. */
#ifndef KLN_PROVIDER_SIGNATURE_DER_H
#define KLN_PROVIDER_SIGNATURE_DER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* False if `room` is too small. */
bool signature_to_der(uint8_t *der, size_t *len, size_t room, const uint8_t *raw, size_t width);

/* Accepts only the one encoding that signature_to_der writes. */
bool signature_from_der(uint8_t *raw, size_t width, const uint8_t *der, size_t len);

#endif
