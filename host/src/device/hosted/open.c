/* Opening a device by its address, and keeping the child of a fork off its parent's connection. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include "link.h"
#include "options/key_unit.h"

/* The protocols name this weakly, which would not draw it from a static library. */
__attribute__((used)) static bool (*const verifies)(kln_engine *,
                                                    const kln_curve *) = kln_core_verifies;

typedef struct hosted_device {
    union {
        kln_device device;
        kln_stream_device with_stream; /* which begins with its device */
    };
    kln_device_ops ops;
    kln_link link;
    bool connected; /* by this process */
    struct hosted_device *next;
    char address[];
} hosted_device;

static const kln_link blank_link = {.descriptor = -1};

/* A fork waits for this lock, and so finds each link whole or blank. */
static pthread_mutex_t connections_lock = PTHREAD_MUTEX_INITIALIZER;
static hosted_device *connections;

kln_status kln_explain(kln_message message, kln_status status, const char *format, ...) {
    if (message.text && message.size) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(message.text, message.size, format, arguments);
        va_end(arguments);
    }
    return status;
}

kln_status kln_open_exclusive(kln_link *link, const char *path, kln_message message) {
    int opened = open(path, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (opened >= 0 && flock(opened, LOCK_EX | LOCK_NB) == 0) {
        link->descriptor = opened;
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

static void lock_connections(void) {
    pthread_mutex_lock(&connections_lock);
}

static void unlock_connections(void) {
    pthread_mutex_unlock(&connections_lock);
}

/* Drops this process's references, and leaves the device as it is. */
static void let_go(hosted_device *hosted) {
    if (hosted->link.mapping)
        munmap(hosted->link.mapping, hosted->link.mapping_length);
    if (hosted->link.descriptor >= 0)
        close(hosted->link.descriptor);
    hosted->link = blank_link;
    hosted->connected = false;
}

/* A model is left unfreed, since another thread may have been in the middle of a cycle. */
static void start_child(void) {
    for (; connections; connections = connections->next)
        let_go(connections);
    unlock_connections();
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(lock_connections, unlock_connections, start_child);
}

/* For a program that ends without kln_device_close. */
__attribute__((destructor)) static void share_ports(void) {
    if (pthread_mutex_trylock(&connections_lock))
        return;
    for (hosted_device *hosted = connections; hosted; hosted = hosted->next)
        kln_port_share(&hosted->link);
    unlock_connections();
}

static void disconnect(hosted_device *hosted) {
    lock_connections();
    hosted_device **place = &connections;
    while (*place != hosted)
        place = &(*place)->next;
    *place = hosted->next;
    if (hosted->link.close)
        hosted->link.close(&hosted->link);
    /* Closing would not unlock while a child that has yet to run holds a copy. */
    if (hosted->link.descriptor >= 0)
        flock(hosted->link.descriptor, LOCK_UN);
    let_go(hosted);
    unlock_connections();
}

static kln_status set_up(kln_stream_device *device, kln_link *link) {
    if (link->stream.send)
        return kln_stream_device_init(device, &link->transport, &link->stream);
    kln_status status = kln_device_init(&device->device, &link->transport);
    if (status || device->device.info.commands)
        return status;

    /* A hardened core shows its commands only through its own transport. */
    kln_transport transport = link->transport;
    link->burst = NULL; /* it would pass the shares and the seals by */
    status = kln_hardened_transport(&link->hardened, &transport, kln_system_random());
    return status ? status : kln_device_init(&device->device, &transport);
}

/* A real core has finished the wipe after an abort long before a program's first request. A
 * simulated one must be clocked through it, or that request's latency would include the wait. */
static void let_wipe_finish(const kln_device *device) {
    enum { MOST_LOOKS = 1000 };
    uint32_t state = KLN__STATUS__BUSY_bm;
    for (int looks = 0; looks < MOST_LOOKS && state & KLN__STATUS__BUSY_bm; looks++)
        if (kln_get_word(device, AT(status), &state))
            return;
}

/* Opens the link, and sets `device` up on it. */
static kln_status connect_as(kln_stream_device *device, hosted_device *hosted,
                             kln_message message) {
    lock_connections();
    hosted->link = blank_link;
    hosted->connected = true;
    hosted->next = connections;
    connections = hosted;
    kln_status status = open_link(&hosted->link, hosted->address, message);
    unlock_connections();
    if (!status && (status = set_up(device, &hosted->link))) {
        const char *silence = "no answer; check the bitstream and the baud rate";
        kln_explain(message, status, "%s: %s", hosted->address,
                    status == KLN_ERR_TIMEOUT ? silence : kln_status_string(status));
    }
    if (status)
        disconnect(hosted);
    else if (hosted->link.is_simulated)
        let_wipe_finish(&device->device);
    return status;
}

static kln_status reconnect(kln_device *device) {
    hosted_device *hosted = (hosted_device *)device;
    kln_stream_device fresh; /* since other threads may be reading `device` */
    kln_status status = connect_as(&fresh, hosted, (kln_message){NULL, 0});
    if (status)
        return status;
    if (memcmp(&fresh.device.info, &device->info, sizeof device->info)) {
        disconnect(hosted);
        return KLN_ERR_FORKED; /* the address now leads to another core */
    }
    device->transport = fresh.device.transport;
    hosted->with_stream.stream = hosted->link.stream;
    return KLN_OK;
}

kln_status kln_device_open(kln_device **device, const char *address, char *text, size_t size) {
    kln_message message = {text, size};
    if (!device || !address)
        return kln_explain(message, KLN_ERR_ARGUMENT, "no device address was given");
    hosted_device *hosted = calloc(1, sizeof *hosted + strlen(address) + 1);
    if (!hosted)
        return kln_explain(message, KLN_ERR_TRANSPORT, "out of memory");
    strcpy(hosted->address, address);
    int cancel_state; /* a cancelled thread would keep connections_lock, or the port */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    kln_status status = connect_as(&hosted->with_stream, hosted, message);
    pthread_setcancelstate(cancel_state, NULL);
    if (status) {
        free(hosted);
        return status;
    }
    hosted->ops = *kln_ops_of(&hosted->device);
    hosted->ops.burst = hosted->link.burst;
    hosted->ops.reconnect = reconnect;
    hosted->device.engine.ops = &hosted->ops.engine;
    kln_device_set_blinding(&hosted->device, kln_system_random());
    *device = &hosted->device;
    return KLN_OK;
}

void kln_device_close(kln_device *device) {
    hosted_device *hosted = (hosted_device *)device;
    if (hosted && hosted->connected) {
        int cancel_state;
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
        /* After an abort that failed, the core may still hold a secret. */
        if (device->queued || device->needs_abort)
            kln_queue_abort(device);
        disconnect(hosted);
        pthread_setcancelstate(cancel_state, NULL);
    }
    free(hosted);
}
