/* What the parts of the driver share, and where a kind of link adds to it. */
#ifndef KLN_DEVICE_DRIVER_H
#define KLN_DEVICE_DRIVER_H

#include <kleinian/device.h>

#include "core/curve.h"
#include "core/engine.h"
#include "kln_registers.h"

#define AT(member) ((uint32_t)offsetof(kln_t, member))
#define FIELD(word, name) (((word) & KLN__##name##_bm) >> KLN__##name##_bp)
#define ABORT_AND_CLEAR (KLN__CONTROL__ABORT_bm | KLN__CONTROL__CLEAR_bm)

/* One read or write of a kln_transport. One of `outgoing` and `incoming` is null. */
typedef struct kln_access {
    uint32_t offset;
    size_t count;
    const uint32_t *outgoing;
    uint32_t *incoming;
} kln_access;

enum { KLN_MAX_BURST = 8 }; /* CONTROL and the seven rows of a request */

/* Makes the accesses in order, at the cost of one round trip. If one is lost, those behind it may
 * take effect before it is made good, and then again. So none of them submits or collects. */
typedef kln_status kln_burst(void *context, const kln_access *accesses, size_t count);

/* Takes the place of the register map's two windows, on a core with stream ports; see stream.c. */
typedef struct kln_packet_ops {
    kln_status (*send)(kln_device *device, const kln_job *job, uint32_t command,
                       const uint8_t *blind, size_t blind_len);
    bool (*is_ready)(kln_device *device);
    kln_status (*collect)(kln_device *device, kln_point *out, kln_timing *timing);
    kln_status (*abort)(kln_device *device);
} kln_packet_ops;

/* device->engine.ops points to one of these. The public structs cannot grow, so a link that can do
 * more than read and write puts its kln_device first in a larger struct, and gives it a copy of
 * this table with its own entries; hosted/open.c and stream.c do so. */
typedef struct kln_device_ops {
    kln_engine_ops engine;
    kln_burst *burst; /* optional; its context is the transport's */

    /* Optional: gives the child of a fork a connection of its own. */
    kln_status (*reconnect)(kln_device *device);

    const kln_packet_ops *packets; /* optional */
} kln_device_ops;

static inline const kln_device_ops *kln_ops_of(const kln_device *device) {
    return (const kln_device_ops *)device->engine.ops;
}

static inline bool kln_has_command(const kln_device *device, uint32_t command) {
    return device->info.commands >> command % 32 & 1; /* the higher bits hold a command's options */
}

/* Whether a point, if there is one, has no bit beyond that many words. The core checks the range of
 * every word that it has. */
bool kln_point_fits(const kln_point *p, size_t words);

/* m random bits, in field_bytes bytes. */
static inline kln_status kln_draw_blinding(const kln_curve *curve, uint8_t *blind,
                                           const kln_random *random) {
    if (!random->fill(random->context, blind, curve->field_bytes))
        return KLN_ERR_RANDOM;
    blind[0] &= 0xff >> (8 * curve->field_bytes - curve->m);
    return KLN_OK;
}

/* Takes a turn in which no request is pending. */
kln_status kln_take_empty_queue(kln_device *device);

/* ---- queue.c. The caller has the turn; see turns.h. ---- */

/* The collects that are owed, to whichever thread. */
static inline size_t kln_queue_pending(const kln_device *device) {
    return (size_t)device->queued + device->lost;
}

kln_status kln_get_word(const kln_device *device, uint32_t offset, uint32_t *word);
kln_status kln_put_word(const kln_device *device, uint32_t offset, uint32_t word);

kln_status kln_queue_submit(kln_device *device, const kln_job *job);
bool kln_queue_ready(kln_device *device);
kln_status kln_queue_collect(kln_device *device, kln_point *out, kln_timing *timing);
kln_status kln_queue_abort(kln_device *device);

/* After a failure nothing is known of the requests in the core, so all of them are given up. */
void kln_queue_give_up(kln_device *device);

#endif
