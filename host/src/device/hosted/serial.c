/* The transport to the UART bridge: one frame at a time, sent again until its reply arrives. The
 * bridge knows a repeated write by its sequence number, and does not repeat its effect. */
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#include <kleinian/software.h>

#include "frame.h"
#include "link.h"

enum {
    DEFAULT_BAUD = 1000000,
    FIRST_PATIENCE_MS = 40, /* USB adapters hold bytes back for up to 16 ms */
    GIVE_UP_MS = 3000,
    WAIT_US = 500,
    WAITS = 20000,
};

typedef struct serial {
    int descriptor;
    unsigned long baud;
    uint8_t sequence;
    bool in_step; /* the bridge has seen `sequence` */
} serial;

static int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static kln_status await_port(const serial *port, short event, int64_t deadline) {
    for (;;) {
        int64_t left = deadline - now_ms();
        if (left <= 0)
            return KLN_ERR_TIMEOUT;
        struct pollfd watch = {.fd = port->descriptor, .events = event};
        int ready = poll(&watch, 1, (int)left);
        if (ready > 0)
            return watch.revents & event ? KLN_OK : KLN_ERR_TRANSPORT;
        if (ready < 0 && errno != EINTR)
            return KLN_ERR_TRANSPORT;
    }
}

static bool broke(ssize_t moved) {
    return moved == 0 || (moved < 0 && errno != EAGAIN && errno != EINTR);
}

static kln_status send_frame(const serial *port, const uint8_t *frame, size_t length,
                             int64_t deadline) {
    while (length) {
        kln_status status = await_port(port, POLLOUT, deadline);
        if (status)
            return status;
        ssize_t sent = write(port->descriptor, frame, length);
        if (broke(sent))
            return KLN_ERR_TRANSPORT;
        if (sent > 0) {
            frame += sent;
            length -= (size_t)sent;
        }
    }
    return KLN_OK;
}

/* A damaged reply counts as a time-out, without the wait. */
static kln_status receive_frame(const serial *port, kln_frame_parser *parser, uint32_t *words,
                                int64_t deadline) {
    uint8_t bytes[KLN_FRAME_BYTES];
    kln_frame_event event = KLN_FRAME_NOTHING;
    kln_status status = KLN_OK;
    while (event == KLN_FRAME_NOTHING && !(status = await_port(port, POLLIN, deadline))) {
        ssize_t received = read(port->descriptor, bytes, sizeof bytes);
        if (broke(received)) {
            status = KLN_ERR_TRANSPORT;
            break;
        }
        for (ssize_t i = 0; i < received && event == KLN_FRAME_NOTHING; i++)
            event = kln_frame_parse(parser, bytes[i], words);
    }
    kln_wipe(bytes, sizeof bytes);
    return event == KLN_FRAME_DAMAGED ? KLN_ERR_TIMEOUT : status;
}

/* One of `outgoing` and `incoming` is null. */
static kln_status exchange(serial *port, uint32_t offset, const uint32_t *outgoing,
                           uint32_t *incoming, size_t count) {
    uint32_t header = kln_frame_header(++port->sequence, outgoing, offset, count);
    uint8_t frame[KLN_FRAME_BYTES];
    size_t length = kln_frame_encode(frame, header, outgoing, outgoing ? count : 0);
    kln_frame_parser parser;
    kln_frame_expect(&parser, header, incoming ? count : 0);

    int64_t on_the_line = (int64_t)((count + 4) * KLN_GROUP_BYTES * 10 * 1000 / port->baud);
    int64_t give_up = now_ms() + GIVE_UP_MS + 8 * on_the_line;
    int64_t patience = FIRST_PATIENCE_MS + on_the_line;
    kln_status status;
    do {
        status = send_frame(port, frame, length, give_up);
        if (!status)
            status = receive_frame(port, &parser, incoming, now_ms() + patience);
        if (patience < GIVE_UP_MS / 10)
            patience += patience / 4;
    } while (status == KLN_ERR_TIMEOUT && now_ms() < give_up);
    port->in_step = status == KLN_OK;
    kln_wipe(frame, sizeof frame);
    kln_wipe(&parser, sizeof parser);
    return status;
}

static kln_status transfer(serial *port, uint32_t offset, const uint32_t *outgoing,
                           uint32_t *incoming, size_t count) {
    kln_status status = KLN_OK;
    for (size_t done = 0; done < count && !status; done += KLN_FRAME_WORDS)
        status = exchange(port, offset + 4 * (uint32_t)done, outgoing ? outgoing + done : NULL,
                          incoming ? incoming + done : NULL,
                          count - done < KLN_FRAME_WORDS ? count - done : KLN_FRAME_WORDS);
    return status;
}

static kln_status serial_read(void *port, uint32_t offset, uint32_t *words, size_t count) {
    return transfer(port, offset, NULL, words, count);
}

/* After a time-out the bridge's last number is unknown, and 256 lost frames later it would come
 * round again. A read sets it, as it does when the port is opened. */
static kln_status serial_write(void *context, uint32_t offset, const uint32_t *words,
                               size_t count) {
    serial *port = context;
    uint32_t id;
    kln_status status = port->in_step ? KLN_OK : serial_read(port, 0, &id, 1);
    return status ? status : transfer(port, offset, words, NULL, count);
}

static kln_status serial_wait(void *port) {
    (void)port;
    usleep(WAIT_US);
    return KLN_OK;
}

static void serial_close(void *port) {
    close(((serial *)port)->descriptor);
    free(port);
}

static bool find_speed(unsigned long baud, speed_t *speed) {
    static const struct {
        unsigned long baud;
        speed_t speed;
    } speeds[] = {
        {9600, B9600},       {19200, B19200},     {38400, B38400},     {57600, B57600},
        {115200, B115200},   {230400, B230400},   {460800, B460800},   {500000, B500000},
        {921600, B921600},   {1000000, B1000000}, {1500000, B1500000}, {2000000, B2000000},
        {3000000, B3000000}, {4000000, B4000000},
    };
    for (size_t i = 0; i < sizeof speeds / sizeof *speeds; i++) {
        *speed = speeds[i].speed;
        if (speeds[i].baud == baud)
            return true;
    }
    return false;
}

static bool configure(int descriptor, speed_t speed) {
    struct termios settings;
    if (tcgetattr(descriptor, &settings))
        return false;
    cfmakeraw(&settings);
    settings.c_cflag = (settings.c_cflag & ~(tcflag_t)(CSTOPB | CRTSCTS)) | CLOCAL | CREAD;
    settings.c_iflag &= ~(tcflag_t)(IXOFF | IXANY);
    return !cfsetspeed(&settings, speed) && !tcsetattr(descriptor, TCSANOW, &settings) &&
           !tcflush(descriptor, TCIOFLUSH);
}

kln_status kln_serial_open(kln_link *link, const char *address, kln_message message) {
    /* Only digits after the last @ are a baud rate, so a port's name may hold an @ too. */
    const char *at = strrchr(address, '@');
    bool has_baud = at && at[1] && !at[1 + strspn(at + 1, "0123456789")];
    unsigned long baud = has_baud ? strtoul(at + 1, NULL, 10) : DEFAULT_BAUD;
    speed_t speed;
    if (!find_speed(baud, &speed))
        return kln_explain(message, KLN_ERR_ARGUMENT,
                           "%s is not a standard baud rate from 9600 to 4000000", at + 1);

    char path[PATH_MAX] = "";
    size_t length = has_baud ? (size_t)(at - address) : strlen(address);
    if (length >= sizeof path)
        return kln_explain(message, KLN_ERR_ARGUMENT, "the port's name is too long");
    memcpy(path, address, length);

    serial *port = malloc(sizeof *port);
    if (!port)
        return kln_explain(message, KLN_ERR_TRANSPORT, "out of memory");
    /* Starting anywhere makes it unlikely that a late reply to an earlier program fits. */
    *port = (serial){.baud = baud, .sequence = (uint8_t)(now_ms() + getpid())};
    kln_status status = kln_open_exclusive(&port->descriptor, path, message);
    if (status) {
        free(port);
        return status;
    }
    if (!configure(port->descriptor, speed)) {
        kln_explain(message, status, "cannot use %s as a serial port: %s", path, strerror(errno));
        serial_close(port);
        return KLN_ERR_TRANSPORT;
    }
    *link = (kln_link){
        {port, serial_read, serial_write, serial_wait, WAITS, false}, port, serial_close};
    return KLN_OK;
}
