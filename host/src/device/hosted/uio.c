/* The transport through Linux's userspace I/O. Map 0 of the device holds the registers. A read of
 * the device gives a 32-bit count of interrupts, and a write of 1 unmasks the interrupt, which
 * the kernel's handler masks each time. */
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "link.h"

enum { REGISTER_BYTES = 0x1000, WAIT_MS = 10, WAITS = 1000 };

typedef struct uio {
    int descriptor;
    void *mapping;
    size_t length;
    kln_transport registers;
} uio;

static kln_status uio_read(void *context, uint32_t offset, uint32_t *words, size_t count) {
    const kln_transport *registers = &((uio *)context)->registers;
    return registers->read(registers->context, offset, words, count);
}

static kln_status uio_write(void *context, uint32_t offset, const uint32_t *words, size_t count) {
    const kln_transport *registers = &((uio *)context)->registers;
    return registers->write(registers->context, offset, words, count);
}

static bool unmask(int descriptor) {
    const int32_t on = 1;
    return write(descriptor, &on, sizeof on) == sizeof on;
}

/* The interrupt is a level, so one that came before the unmasking is not lost. */
static kln_status uio_wait(void *context) {
    struct pollfd watch = {.fd = ((uio *)context)->descriptor, .events = POLLIN};
    if (!unmask(watch.fd))
        return KLN_ERR_TRANSPORT;
    int ready;
    while ((ready = poll(&watch, 1, WAIT_MS)) < 0 && errno == EINTR)
        continue;
    int32_t count;
    if (ready < 0 || (ready && read(watch.fd, &count, sizeof count) < 0 && errno != EAGAIN))
        return KLN_ERR_TRANSPORT;
    return KLN_OK;
}

static void uio_close(void *context) {
    uio *device = context;
    if (device->mapping != MAP_FAILED)
        munmap(device->mapping, device->length);
    close(device->descriptor);
    free(device);
}

/* Reads an attribute of map 0. Only a UIO device has one. */
static bool map_attribute(int descriptor, const char *name, size_t *value) {
    struct stat node;
    if (fstat(descriptor, &node) || !S_ISCHR(node.st_mode))
        return false;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/sys/dev/char/%u:%u/maps/map0/%s", major(node.st_rdev),
             minor(node.st_rdev), name);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool found = fscanf(file, "%zx", value) == 1;
    fclose(file);
    return found;
}

static kln_status map_registers(uio *device, const char *path, kln_message message) {
    /* The mapping starts at a page, and with large pages the registers may start later. */
    size_t size, offset;
    if (!map_attribute(device->descriptor, "size", &size) ||
        !map_attribute(device->descriptor, "offset", &offset))
        return kln_explain(message, KLN_ERR_TRANSPORT, "%s is not a UIO device with a memory map",
                           path);
    if (size < REGISTER_BYTES)
        return kln_explain(message, KLN_ERR_NO_DEVICE, "%s maps %#zx bytes, and a core has %#x",
                           path, size, REGISTER_BYTES);
    device->length = offset + REGISTER_BYTES;
    device->mapping =
        mmap(NULL, device->length, PROT_READ | PROT_WRITE, MAP_SHARED, device->descriptor, 0);
    if (device->mapping == MAP_FAILED)
        return kln_explain(message, KLN_ERR_TRANSPORT, "cannot map %s: %s", path, strerror(errno));
    kln_mmio_transport(&device->registers, (char *)device->mapping + offset);
    return KLN_OK;
}

kln_status kln_uio_open(kln_link *link, const char *path, kln_message message) {
    uio *device = malloc(sizeof *device);
    if (!device)
        return kln_explain(message, KLN_ERR_TRANSPORT, "out of memory");
    device->mapping = MAP_FAILED;
    kln_status status = kln_open_exclusive(&device->descriptor, path, message);
    if (status) {
        free(device);
        return status;
    }
    if ((status = map_registers(device, path, message))) {
        uio_close(device);
        return status;
    }
    /* The write fails where the device tree gives no interrupt. Then the driver polls. */
    if (unmask(device->descriptor))
        link->transport = (kln_transport){device, uio_read, uio_write, uio_wait, WAITS, true};
    else
        link->transport = device->registers;
    link->resource = device;
    link->close = uio_close;
    return KLN_OK;
}
