/* The transport to the UART bridge. docs/integrating/boards.md has the protocol.
 *
 * A lone frame is sent again until its reply arrives; the bridge knows a repeated write by its
 * sequence number, and does not repeat its effect. The frames of a burst are sent once, together.
 * From the first that gets no reply, they are then sent as lone frames. */
#include <errno.h>
#include <poll.h>
#include <time.h>
#include <unistd.h>

#include <kleinian/software.h>

#include "frame.h"
#include "link.h"

enum {
    /* How long a reply may take. USB adapters hold bytes back for up to 16 ms. */
    FIRST_PATIENCE_MS = 40,
    LAST_PATIENCE_MS = 300,

    /* How long the line may be silent: at first, once a signal has come (which may be Ctrl-C), and
     * for the abort that follows a failure. The first and the last make the documented 3 s. */
    GIVE_UP_MS = 2700,
    INTERRUPTED_MS = 1000,
    LAST_TRY_MS = 200,

    WAIT_US = 500,
    WAITS = 20000,

    MAX_FRAMES = KLN_MAX_BURST * ((KLN_POINT_WORDS + KLN_FRAME_WORDS - 1) / KLN_FRAME_WORDS),
};

/* In byte times, how long the bridge may be deaf besides its reply: it works on each word, sends a
 * little slower than it receives, and wipes its buffer. */
#define WORKING_BYTES(words) (5 + (words) / 2)

/* The time that is left to hear from the bridge. Each frame that gets through renews it. */
typedef struct silence {
    int64_t since, limit;
} silence;

static int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static int64_t line_ms(const kln_link *link, size_t bytes) {
    return (int64_t)(bytes * 10 * 1000 / link->serial.baud);
}

static kln_status await_port(const kln_link *link, short event, int64_t deadline, silence *quiet) {
    for (;;) {
        int64_t give_up = quiet->since + quiet->limit;
        int64_t left = (deadline < give_up ? deadline : give_up) - now_ms();
        if (left <= 0)
            return KLN_ERR_TIMEOUT;
        struct pollfd watch = {.fd = link->descriptor, .events = event};
        int ready = poll(&watch, 1, (int)left);
        if (ready > 0)
            return watch.revents & event ? KLN_OK : KLN_ERR_TRANSPORT;
        if (ready < 0 && errno != EINTR)
            return KLN_ERR_TRANSPORT;
        if (ready < 0 && quiet->limit > INTERRUPTED_MS)
            quiet->limit = INTERRUPTED_MS;
    }
}

static bool broke(ssize_t moved) {
    return moved == 0 || (moved < 0 && errno != EAGAIN && errno != EINTR);
}

static kln_status send_bytes(const kln_link *link, const uint8_t *bytes, size_t length,
                             silence *quiet) {
    while (length) {
        kln_status status = await_port(link, POLLOUT, INT64_MAX, quiet);
        if (status)
            return status;
        ssize_t sent = write(link->descriptor, bytes, length);
        if (broke(sent))
            return KLN_ERR_TRANSPORT;
        if (sent > 0) {
            bytes += sent;
            length -= (size_t)sent;
        }
    }
    return KLN_OK;
}

/* Frames that are on their way together, each with the parser that looks for its reply. */
typedef struct flight {
    const kln_access *frames;
    size_t count;
    size_t answered; /* the first so many */
    kln_frame_parser parsers[MAX_FRAMES];
} flight;

/* Ends with the reply to the last frame, be it damaged, since no other can follow that one. */
static kln_status receive_replies(const kln_link *link, flight *sent, int64_t patience,
                                  silence *quiet) {
    int64_t deadline = now_ms() + patience;
    uint8_t bytes[KLN_FRAME_BYTES];
    kln_status status = KLN_OK;
    bool over = false;
    while (!over && !(status = await_port(link, POLLIN, deadline, quiet))) {
        ssize_t received = read(link->descriptor, bytes, sizeof bytes);
        if (broke(received)) {
            status = KLN_ERR_TRANSPORT;
            break;
        }
        for (ssize_t byte = 0; byte < received && !over; byte++)
            for (size_t i = sent->answered; i < sent->count; i++) {
                kln_frame_event event =
                    kln_frame_parse(&sent->parsers[i], bytes[byte], sent->frames[i].incoming);
                if (event == KLN_FRAME_FOUND && i == sent->answered) {
                    sent->answered++;
                    quiet->since = now_ms();
                    deadline = quiet->since + patience;
                }
                over = event != KLN_FRAME_NOTHING && i == sent->count - 1;
            }
    }
    kln_wipe(bytes, sizeof bytes);
    return !status && sent->answered < sent->count ? KLN_ERR_TIMEOUT : status;
}

/* Sends the frames once, numbered from `sequence`. The bridge is deaf while it replies and skips
 * bytes between frames, so zeros fill that time. `answered` receives how many need no repeat. */
static kln_status fly(const kln_link *link, const kln_access *frames, size_t count,
                      uint8_t sequence, int64_t patience, silence *quiet, size_t *answered) {
    enum { LONGEST = KLN_FRAME_BYTES + 2 * KLN_GROUP_BYTES + WORKING_BYTES(KLN_FRAME_WORDS) };
    uint8_t bytes[MAX_FRAMES * LONGEST] = {0};
    flight sent = {.frames = frames, .count = count};
    size_t length = 0, pause = 0;
    for (size_t i = 0; i < count; i++) {
        const kln_access *frame = &frames[i];
        size_t words_back = frame->incoming ? frame->count : 0;
        uint32_t header =
            kln_frame_header(sequence++, frame->outgoing, frame->offset, frame->count);
        length += pause;
        length +=
            kln_frame_encode(bytes + length, header, frame->outgoing, frame->count - words_back);
        pause = (words_back + 2) * KLN_GROUP_BYTES + WORKING_BYTES(frame->count);
        kln_frame_expect(&sent.parsers[i], header, words_back);
    }
    kln_status status = send_bytes(link, bytes, length, quiet);
    if (!status)
        status = receive_replies(link, &sent, line_ms(link, length + pause) + patience, quiet);
    *answered = sent.answered;
    kln_wipe(bytes, length);
    kln_wipe(&sent, sizeof sent);
    return status;
}

static kln_status exchange(kln_link *link, const kln_access *frame, silence *quiet) {
    uint8_t sequence = ++link->serial.sequence;
    int64_t patience = FIRST_PATIENCE_MS;
    kln_status status;
    do {
        size_t answered;
        status = fly(link, frame, 1, sequence, patience, quiet, &answered);
        if (patience < LAST_PATIENCE_MS)
            patience += patience / 4;
    } while (status == KLN_ERR_TIMEOUT && now_ms() < quiet->since + quiet->limit);
    link->serial.in_step = status == KLN_OK;
    return status;
}

static size_t cut_into_frames(kln_access *frames, const kln_access *access, size_t accesses) {
    size_t count = 0;
    for (; accesses--; access++)
        for (size_t done = 0; done < access->count; done += KLN_FRAME_WORDS) {
            size_t left = access->count - done;
            frames[count++] = (kln_access){access->offset + 4 * (uint32_t)done,
                                           left < KLN_FRAME_WORDS ? left : KLN_FRAME_WORDS,
                                           access->outgoing ? access->outgoing + done : NULL,
                                           access->incoming ? access->incoming + done : NULL};
        }
    return count;
}

/* After a time-out the bridge's last number is unknown, and 256 lost frames later it would come
 * round again. A read sets it, as it does when the port is opened. */
static kln_status get_in_step(kln_link *link, silence *quiet) {
    uint32_t id;
    return link->serial.in_step ? KLN_OK
                                : exchange(link, &(kln_access){AT(id), 1, NULL, &id}, quiet);
}

static kln_status transfer(kln_link *link, const kln_access *accesses, size_t count, bool together,
                           int64_t limit) {
    if (link->descriptor < 0)
        return KLN_ERR_FORKED;
    if (accesses->count > MAX_FRAMES * KLN_FRAME_WORDS)
        return KLN_ERR_ARGUMENT;
    kln_access frames[MAX_FRAMES];
    size_t total = cut_into_frames(frames, accesses, count), done = 0;
    silence quiet = {now_ms(), limit + line_ms(link, 2 * KLN_FRAME_BYTES)};
    kln_status status = accesses->outgoing ? get_in_step(link, &quiet) : KLN_OK;
    if (!status && together) {
        fly(link, frames, total, link->serial.sequence + 1, LAST_PATIENCE_MS, &quiet, &done);
        link->serial.sequence += total;
    }
    for (; !status && done < total; done++)
        status = exchange(link, &frames[done], &quiet);
    return status;
}

static kln_status serial_burst(void *link, const kln_access *accesses, size_t count) {
    return transfer(link, accesses, count, true, GIVE_UP_MS);
}

static kln_status serial_read(void *link, uint32_t offset, uint32_t *words, size_t count) {
    return transfer(link, &(kln_access){offset, count, NULL, words}, 1, false, GIVE_UP_MS);
}

static kln_status serial_write(void *context, uint32_t offset, const uint32_t *words,
                               size_t count) {
    kln_link *link = context;
    bool aborts = count && offset == AT(control) && *words & KLN__CONTROL__ABORT_bm;
    return transfer(link, &(kln_access){offset, count, words, NULL}, 1, false,
                    aborts && !link->serial.in_step ? LAST_TRY_MS : GIVE_UP_MS);
}

static kln_status serial_wait(void *link) {
    (void)link;
    usleep(WAIT_US);
    return KLN_OK;
}

kln_status kln_serial_open(kln_link *link, const char *address, kln_message message) {
    /* Starting anywhere makes it unlikely that a late reply to an earlier program fits. */
    link->serial.sequence = (uint8_t)(now_ms() + getpid());
    link->transport = (kln_transport){link, serial_read, serial_write, serial_wait, WAITS, false};
    link->burst = serial_burst;
    return kln_port_open(link, address, message);
}
