/* Who may use a device now. kleinian/device.h gives the rules. The state is in device->reserved. */
#ifndef KLN_DEVICE_TURNS_H
#define KLN_DEVICE_TURNS_H

#include <kleinian/device.h>

typedef enum kln_purpose {
    KLN_TO_RUN,    /* requests that are collected before the call returns */
    KLN_TO_SUBMIT, /* a request that stays pending */
    KLN_TO_LOOK,   /* whether a result is ready */
    KLN_TO_COLLECT,
    KLN_TO_ABORT,
    KLN_TO_ADOPT,
} kln_purpose;

/* For a device that has just been zeroed. */
void kln_turns_set_up(kln_device *device);

/* With KLN_OK the caller is alone in the driver until kln_turn_end. */
kln_status kln_turn_begin(kln_device *device, kln_purpose purpose);
void kln_turn_end(kln_device *device);

/* kln_device_pending. */
size_t kln_turn_pending(const kln_device *device);

#endif
