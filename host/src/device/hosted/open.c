/* Opening a device by its address. */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "link.h"

typedef struct hosted_device {
    kln_device device;
    kln_link link;
} hosted_device;

kln_status kln_explain(kln_message message, kln_status status, const char *format, ...) {
    if (message.text && message.size) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(message.text, message.size, format, arguments);
        va_end(arguments);
    }
    return status;
}

kln_status kln_open_exclusive(int *descriptor, const char *path, kln_message message) {
    int opened = open(path, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (opened >= 0 && flock(opened, LOCK_EX | LOCK_NB) == 0) {
        *descriptor = opened;
        return KLN_OK;
    }
    int cause = errno;
    if (opened >= 0)
        close(opened);
    if (cause == EWOULDBLOCK || cause == EBUSY)
        return kln_explain(message, KLN_ERR_BUSY, "%s is in use by another program", path);
    return kln_explain(message, KLN_ERR_TRANSPORT, "cannot open %s: %s", path, strerror(cause));
}

static kln_status open_link(kln_link *link, const char *address, kln_message message) {
    static const struct {
        const char *prefix;
        kln_status (*open)(kln_link *, const char *, kln_message);
    } kinds[] = {{"serial:", kln_serial_open}, {"uio:", kln_uio_open}, {"sim:", kln_sim_open}};

    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        size_t length = strlen(kinds[i].prefix);
        if (strncmp(address, kinds[i].prefix, length) == 0 && address[length])
            return kinds[i].open(link, address + length, message);
    }
    return kln_explain(message, KLN_ERR_ARGUMENT,
                       "'%s' is not a device; the forms are serial:PORT, uio:PATH and sim:MODEL",
                       address);
}

kln_status kln_device_open(kln_device **device, const char *address, char *text, size_t size) {
    kln_message message = {text, size};
    if (!device || !address)
        return kln_explain(message, KLN_ERR_ARGUMENT, "no device address was given");
    hosted_device *hosted = calloc(1, sizeof *hosted);
    if (!hosted)
        return kln_explain(message, KLN_ERR_TRANSPORT, "out of memory");

    kln_status status = open_link(&hosted->link, address, message);
    if (!status && (status = kln_device_init(&hosted->device, &hosted->link.transport))) {
        if (status == KLN_ERR_TIMEOUT)
            kln_explain(message, status, "%s: no answer; check the bitstream and the baud rate",
                        address);
        else
            kln_explain(message, status, "%s: %s", address, kln_status_string(status));
        hosted->link.close(hosted->link.resource);
    }
    if (status) {
        free(hosted);
        return status;
    }
    kln_device_set_blinding(&hosted->device, kln_system_random());
    *device = &hosted->device;
    return KLN_OK;
}

void kln_device_close(kln_device *device) {
    if (!device)
        return;
    if (device->queued)
        kln_device_abort(device);
    hosted_device *hosted = (hosted_device *)device;
    hosted->link.close(hosted->link.resource);
    free(hosted);
}
