/* What the parts of the driver share, and where a kind of link adds to it. */
#ifndef KLN_DEVICE_DRIVER_H
#define KLN_DEVICE_DRIVER_H

#include <kleinian/device.h>

#include "core/engine.h"
#include "kln_registers.h"

#define AT(member) ((uint32_t)offsetof(kln_t, member))
#define FIELD(word, name) (((word) & KLN__##name##_bm) >> KLN__##name##_bp)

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

/* device->engine.ops points to one of these. The public structs cannot grow, so a link that can do
 * more than read and write puts its kln_device first in a larger struct, and gives it a copy of
 * this table with its own entries; hosted/open.c does so. A link that streams packets would
 * replace engine.run_batch in that way. */
typedef struct kln_device_ops {
    kln_engine_ops engine;
    kln_burst *burst; /* optional; its context is the transport's */

    /* Optional: gives the child of a fork a connection of its own. */
    kln_status (*reconnect)(kln_device *device);
} kln_device_ops;

static inline const kln_device_ops *kln_ops_of(const kln_device *device) {
    return (const kln_device_ops *)device->engine.ops;
}

static inline bool kln_has_command(const kln_device *device, uint32_t command) {
    return device->info.commands >> command % 32 & 1; /* the higher bits hold a command's options */
}

/* Takes a turn in which no request is pending. */
kln_status kln_take_empty_queue(kln_device *device);

/* ---- queue.c. The caller has the turn; see turns.h. ---- */

/* The collects that are owed, to whichever thread. */
static inline size_t kln_queue_pending(const kln_device *device) {
    return (size_t)device->queued + device->lost;
}

kln_status kln_get_word(const kln_device *device, uint32_t offset, uint32_t *word);

kln_status kln_queue_submit(kln_device *device, const kln_job *job);
bool kln_queue_ready(kln_device *device);
kln_status kln_queue_collect(kln_device *device, kln_point *out, kln_timing *timing);
kln_status kln_queue_abort(kln_device *device);

#endif
