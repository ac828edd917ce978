/* A serial port of Linux, raw and for this program alone. */
#include <errno.h>
#include <limits.h>
#include <linux/serial.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>

#include "link.h"

enum { DEFAULT_BAUD = 1000000 };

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

/* An FTDI adapter then holds a short reply back for 1 ms, not 16. Other ports may refuse. */
static void ask_for_low_latency(int descriptor) {
    struct serial_struct settings;
    if (!ioctl(descriptor, TIOCGSERIAL, &settings)) {
        settings.flags |= ASYNC_LOW_LATENCY;
        ioctl(descriptor, TIOCSSERIAL, &settings);
    }
}

/* Unsent bytes are dropped, or closing a dead port would wait for them. */
static void port_close(kln_link *link) {
    tcflush(link->descriptor, TCOFLUSH);
    ioctl(link->descriptor, TIOCNXCL);
}

/* A pseudo-terminal stays exclusive after its last user has gone. */
void kln_port_share(const kln_link *link) {
    if (link->close == port_close)
        ioctl(link->descriptor, TIOCNXCL);
}

kln_status kln_port_open(kln_link *link, const char *address, kln_message message) {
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

    kln_status status = kln_open_exclusive(link, path, message);
    if (status)
        return status;
    /* flock stops only programs that ask for it; TIOCEXCL stops all but root's. */
    if (!configure(link->descriptor, speed) || ioctl(link->descriptor, TIOCEXCL))
        return kln_explain(message, KLN_ERR_TRANSPORT, "cannot use %s as a serial port: %s", path,
                           strerror(errno));
    ask_for_low_latency(link->descriptor);
    link->serial.baud = baud;
    link->close = port_close;
    return KLN_OK;
}
