/* The transport through Linux's userspace I/O. Map 0 of the device holds the registers. A read of
 * the device gives a 32-bit count of interrupts, and a write of 1 unmasks the interrupt, which
 * the kernel's handler masks each time. */
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "link.h"

enum { REGISTER_BYTES = 0x1000, WAIT_MS = 10, WAITS = 1000 };

static kln_status uio_read(void *context, uint32_t offset, uint32_t *words, size_t count) {
    const kln_link *link = context;
    const kln_transport *registers = &link->uio_registers;
    return link->mapping ? registers->read(registers->context, offset, words, count)
                         : KLN_ERR_FORKED;
}

static kln_status uio_write(void *context, uint32_t offset, const uint32_t *words, size_t count) {
    const kln_link *link = context;
    const kln_transport *registers = &link->uio_registers;
    return link->mapping ? registers->write(registers->context, offset, words, count)
                         : KLN_ERR_FORKED;
}

static bool unmask(int descriptor) {
    const int32_t on = 1;
    return write(descriptor, &on, sizeof on) == sizeof on;
}

/* The interrupt is a level, so one that came before the unmasking is not lost. */
static kln_status uio_wait(void *context) {
    struct pollfd watch = {.fd = ((kln_link *)context)->descriptor, .events = POLLIN};
    if (!unmask(watch.fd))
        return KLN_ERR_TRANSPORT;
    int ready = poll(&watch, 1, WAIT_MS);
    if (ready < 0) /* waiting anew after each signal could take for ever */
        return errno == EINTR ? KLN_OK : KLN_ERR_TRANSPORT;
    int32_t count;
    if (ready && read(watch.fd, &count, sizeof count) < 0 && errno != EAGAIN)
        return KLN_ERR_TRANSPORT;
    return KLN_OK;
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

static kln_status map_registers(kln_link *link, const char *path, kln_message message) {
    /* The mapping starts at a page, and with large pages the registers may start later. */
    size_t size, offset;
    if (!map_attribute(link->descriptor, "size", &size) ||
        !map_attribute(link->descriptor, "offset", &offset))
        return kln_explain(message, KLN_ERR_TRANSPORT, "%s is not a UIO device with a memory map",
                           path);
    if (size < REGISTER_BYTES)
        return kln_explain(message, KLN_ERR_NO_DEVICE, "%s maps %#zx bytes, and a core has %#x",
                           path, size, REGISTER_BYTES);
    size_t length = offset + REGISTER_BYTES;
    void *mapping = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_SHARED, link->descriptor, 0);
    if (mapping == MAP_FAILED)
        return kln_explain(message, KLN_ERR_TRANSPORT, "cannot map %s: %s", path, strerror(errno));
    link->mapping = mapping;
    link->mapping_length = length;
    kln_mmio_transport(&link->uio_registers, (char *)mapping + offset);
    return KLN_OK;
}

kln_status kln_uio_open(kln_link *link, const char *path, kln_message message) {
    kln_status status = kln_open_exclusive(link, path, message);
    if (status || (status = map_registers(link, path, message)))
        return status;
    link->transport =
        (kln_transport){link, uio_read, uio_write, NULL, link->uio_registers.max_polls, false};
    /* The write fails where the device tree gives no interrupt. Then the driver polls. */
    if (unmask(link->descriptor))
        link->transport = (kln_transport){link, uio_read, uio_write, uio_wait, WAITS, true};
    return KLN_OK;
}
