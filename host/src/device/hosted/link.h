/* A transport that holds resources of the operating system. */
#ifndef KLN_DEVICE_LINK_H
#define KLN_DEVICE_LINK_H

#include <kleinian/hardened.h>
#include <kleinian/packet.h>

#include "device/driver.h"

typedef struct kln_link {
    kln_transport transport;
    kln_stream stream;                    /* optional: its `send` is null without one */
    kln_hardened_link hardened;           /* in front of `transport`, if the core is hardened */
    kln_burst *burst;                     /* optional */
    void (*close)(struct kln_link *link); /* optional; it leaves the next three to open.c */
    bool is_simulated;                    /* its clock runs only during accesses */

    /* What the child of a fork must let go of at once. Then they are -1 and NULL. */
    int descriptor;
    void *mapping;
    size_t mapping_length;

    union {
        struct {
            unsigned long baud;
            uint8_t sequence;
            bool in_step; /* the bridge has seen `sequence` */
        } serial;
        kln_transport uio_registers;
        void (*close_model)(void *context);
    };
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
kln_status kln_open_exclusive(kln_link *link, const char *path, kln_message message);

/* Each fills in a blank link. If one fails, open.c closes what it has put there. */
kln_status kln_serial_open(kln_link *link, const char *port, kln_message message);
kln_status kln_uio_open(kln_link *link, const char *path, kln_message message);
kln_status kln_sim_open(kln_link *link, const char *path, kln_message message);

/* Opens PORT or PORT@BAUD, and sets the link's descriptor, baud rate and `close`. */
kln_status kln_port_open(kln_link *link, const char *address, kln_message message);

/* Lets other programs open the port again. It does nothing to a link of another kind. */
void kln_port_share(const kln_link *link);

#endif
