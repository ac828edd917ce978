/* A transport that holds resources of the operating system. */
#ifndef KLN_DEVICE_LINK_H
#define KLN_DEVICE_LINK_H

#include <kleinian/device.h>

typedef struct kln_link {
    kln_transport transport;
    void *resource;
    void (*close)(void *resource);
} kln_link;

/* Where an opener explains a failure. `text` may be null. */
typedef struct kln_message {
    char *text;
    size_t size;
} kln_message;

/* Writes the message, and returns `status`. */
__attribute__((format(printf, 3, 4))) kln_status kln_explain(kln_message message, kln_status status,
                                                             const char *format, ...);

/* Opens a device node for this program alone. */
kln_status kln_open_exclusive(int *descriptor, const char *path, kln_message message);

kln_status kln_serial_open(kln_link *link, const char *port, kln_message message);
kln_status kln_uio_open(kln_link *link, const char *path, kln_message message);
kln_status kln_sim_open(kln_link *link, const char *path, kln_message message);

#endif
