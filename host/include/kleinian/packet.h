/* The packets of a core with stream ports, for a program that moves them itself, and a device whose
 * requests travel as packets. All of it is freestanding.
 *
 * A packet is an array of 32-bit words, one for each transfer on the stream. A request holds its
 * scalar in clear, and a result may be a shared secret: wipe both buffers after use.
 */
#ifndef KLEINIAN_PACKET_H
#define KLEINIAN_PACKET_H

#include "device.h"

/* No request or result on any curve has more words. */
#define KLN_MAX_PACKET_WORDS (1 + 6 * KLN_POINT_WORDS)

/* The words of a request for kP, of one for uP + vQ, and of any result. 0 without a curve. */
KLN_API size_t kln_packet_mul_words(const kln_curve *curve);
KLN_API size_t kln_packet_double_mul_words(const kln_curve *curve);
KLN_API size_t kln_packet_result_words(const kln_curve *curve);

/* Each writes one request, whose result will repeat `tag`. With `more`, another packet may follow
 * in the same transfer; without it, the packet's last word must come with TLAST.
 *
 * kP runs in constant time, and `blinding` may be NULL for none. The core checks the points. */
KLN_API kln_status kln_packet_pack_mul(const kln_curve *curve, uint32_t *words, const uint8_t *k,
                                       size_t k_len, const kln_point *p, const kln_random *blinding,
                                       uint8_t tag, bool more);
KLN_API kln_status kln_packet_pack_double_mul(const kln_curve *curve, uint32_t *words,
                                              const uint8_t *u, size_t u_len, const kln_point *p,
                                              const uint8_t *v, size_t v_len, const kln_point *q,
                                              uint8_t tag, bool more);

/* Reads one result, and gives the outcome of its request. `timing` may be NULL.
 *
 * KLN_ERR_PACKET says that the core found the request malformed, and KLN_ERR_DEVICE that these
 * words are no result with this tag. A reset of the core drops requests without a word, and may cut
 * a result short. Where that can happen, look at STATUS.refusal before trusting a buffer. */
KLN_API kln_status kln_packet_unpack(const kln_curve *curve, kln_point *out, kln_timing *timing,
                                     const uint32_t *words, uint8_t tag);

/* The way to the two stream ports, such as a pair of DMA rings. Up to info.depth requests are under
 * way at once. The driver ignores TLAST, which may come at the end of any request or never. */
typedef struct kln_stream {
    void *context;

    /* Takes one request, and sends it to the core without waiting for a later call. */
    kln_status (*send)(void *context, const uint32_t *words, size_t count);

    /* The words that have come from the core and have not been received. It does not wait. */
    size_t (*available)(void *context);

    /* Gives the oldest `count` of those. */
    kln_status (*receive)(void *context, uint32_t *words, size_t count);

    /* Stops sending, even within a packet, and drops the words of both directions. It goes on
     * taking words from the core. */
    void (*discard)(void *context);
} kln_stream;

/* `device` is for every call of kleinian/device.h. The other members are private. */
typedef struct kln_stream_device {
    kln_device device;
    kln_stream stream;
    uint8_t next_tag;
    uintptr_t reserved[16];
} kln_stream_device;

/* kln_device_init, for a core whose requests and results go by `stream`. Both ways are copied. The
 * registers still serve to identify the core, to abort it, and to notice a reset. The transport's
 * `wait` should return when a result has come; the core's interrupt is not raised for packets. */
KLN_API kln_status kln_stream_device_init(kln_stream_device *device, const kln_transport *transport,
                                          const kln_stream *stream);

#endif
