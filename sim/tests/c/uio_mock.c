/* uio_mock FILE MODE: the UIO transport against a stand-in for the kernel, after its UIO HOWTO.
 * The linker wraps the system calls. FILE plays the device node and holds the registers, 0x200
 * bytes into the mapping. MODE is "interrupt", or "none" for a device without one. */
#include <assert.h>
#include <errno.h>
#include <kleinian.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>
#include <unistd.h>

#include "kln_registers.h"

enum { OFFSET = 0x200 };

static bool has_interrupt, unmasked, raised;
static int node = -1, interrupts_read;

static void set_register(size_t offset, uint32_t value) {
    assert(pwrite(node, &value, sizeof value, (off_t)(OFFSET + offset)) == sizeof value);
}

static uint32_t get_register(size_t offset) {
    uint32_t value;
    assert(pread(node, &value, sizeof value, (off_t)(OFFSET + offset)) == sizeof value);
    return value;
}

int __wrap_fstat(int descriptor, struct stat *status) {
    node = descriptor;
    set_register(offsetof(kln_t, id), KLN__ID__MAGIC_reset);
    set_register(offsetof(kln_t, version), 1 << KLN__VERSION__MAJOR_bp);
    set_register(offsetof(kln_t, capabilities), 0x10000 | 1 << KLN_COMMAND_LADDER);
    set_register(offsetof(kln_t, curve), 163);
    assert(pwrite(node, "sect163k1", 9, OFFSET + offsetof(kln_t, name0)) == 9);
    *status = (struct stat){.st_mode = S_IFCHR, .st_rdev = makedev(240, 3)};
    return 0;
}

FILE *__wrap_fopen(const char *path, const char *mode) {
    static char size[] = "0x0000000000002000\n", offset[] = "0x200\n";
    (void)mode;
    if (!strcmp(path, "/sys/dev/char/240:3/maps/map0/size"))
        return fmemopen(size, strlen(size), "r");
    assert(!strcmp(path, "/sys/dev/char/240:3/maps/map0/offset"));
    return fmemopen(offset, strlen(offset), "r");
}

ssize_t __wrap_write(int descriptor, const int32_t *on, size_t size) {
    assert(descriptor == node && size == 4);
    unmasked = *on;
    errno = EIO;
    return has_interrupt ? 4 : -1;
}

/* Each interrupt masks the next. The first one is spurious, and the second brings the result. */
int __wrap_poll(struct pollfd *watch, nfds_t count, int timeout) {
    assert(has_interrupt && count == 1 && watch->fd == node && timeout > 0);
    assert(unmasked && !raised && get_register(offsetof(kln_t, interrupts)) == 1);
    if (interrupts_read == 1)
        set_register(offsetof(kln_t, status), 1 << KLN__STATUS__PENDING_bp | KLN__STATUS__DONE_bm);
    unmasked = false;
    raised = true;
    watch->revents = POLLIN;
    return 1;
}

ssize_t __wrap_read(int descriptor, int32_t *count, size_t size) {
    assert(descriptor == node && size == 4 && raised);
    raised = false;
    *count = ++interrupts_read;
    return 4;
}

/* A child must neither reach the parent's registers, nor keep the device from being opened. */
static void fork_twice(kln_device *device, const char *address) {
    const kln_curve *curve = kln_curve_by_name("K-163");
    pid_t child = fork();
    if (!child)
        _exit(kln_device_submit_mul(device, curve, (uint8_t[]){9}, 1, kln_curve_generator(curve),
                                    "secret"));
    int status;
    assert(waitpid(child, &status, 0) == child && WEXITSTATUS(status) == KLN_ERR_BUSY);
    assert(get_register(offsetof(kln_t, request.u)) == 0x102);

    if (!(child = fork()))
        _exit(pause());
    kln_device_close(device);
    kln_status reopened = kln_device_open(&device, address, NULL, 0);
    kill(child, SIGKILL);
    assert(reopened == KLN_OK);
    kln_device_close(device);
}

int main(int argc, char **argv) {
    assert(argc == 3);
    has_interrupt = !strcmp(argv[2], "interrupt");
    char address[4096];
    snprintf(address, sizeof address, "uio:%s", argv[1]);
    kln_device *device;
    assert(kln_device_open(&device, address, NULL, 0) == KLN_OK);
    kln_device_set_blinding(device, NULL);

    set_register(offsetof(kln_t, status), 1 << KLN__STATUS__PENDING_bp | !has_interrupt);
    set_register(offsetof(kln_t, result.y[5]), 7);
    const kln_curve *curve = kln_curve_by_name("K-163");
    kln_point result;
    assert(kln_mul_base(kln_device_engine(device), curve, &result, (uint8_t[]){1, 2}, 2) == KLN_OK);
    assert(result.y[5] == 7 && get_register(offsetof(kln_t, request.u)) == 0x102);
    assert(get_register(offsetof(kln_t, request.px[5])) == kln_curve_generator(curve)->x[5]);
    assert(interrupts_read == (has_interrupt ? 2 : 0));
    fork_twice(device, address);
    return 0;
}
