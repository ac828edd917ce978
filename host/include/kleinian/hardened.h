/* The way to a core that was built with hardened=1. It is freestanding, as the driver is.
 *
 * Such a core takes a secret scalar as two shares, and a checksum with each request, and it gives
 * a checksum with each result. A transport from this header stands between the driver and the real
 * one, and does that work. Without it the core shows no command, so no secret is sent to it whole.
 * kln_device_open sets it up by itself. */
#ifndef KLEINIAN_HARDENED_H
#define KLEINIAN_HARDENED_H

#include "device.h"

/* The members are private. They are here so that it needs no allocation. */
typedef struct kln_hardened_link {
    kln_transport core;
    const kln_curve *curve;
    const kln_random *random;
    uint32_t facts;                       /* the register HARDENED */
    uint32_t scalars[2][KLN_POINT_WORDS]; /* of the request that is being written */
    uint32_t seed[KLN_POINT_WORDS];       /* likewise */
    uint32_t state, elements;             /* what was last read of the oldest result */
} kln_hardened_link;

/* If the core behind `transport` is hardened, replaces that transport by one through `link`, for
 * kln_device_init. For any other core it changes nothing. `link` and `random`, from which the
 * shares are drawn, must outlive the device.
 *
 * The source of kln_device_set_blinding seeds the core's masks. If neither that nor the core's
 * entropy port has given a seed, a secret request ends with KLN_ERR_NO_ENTROPY. After
 * KLN_ERR_FAULT the driver aborts the core, so the other pending requests are lost. */
KLN_API kln_status kln_hardened_transport(kln_hardened_link *link, kln_transport *transport,
                                          const kln_random *random);

#endif
