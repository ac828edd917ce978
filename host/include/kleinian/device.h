/* The driver of a Kleinian core.
 *
 * All but the last section is freestanding: no allocation, no operating system. The driver handles
 * scalars in constant time and keeps no copy, but they cross the transport in clear.
 *
 * The queue has one owner at a time: the thread that submitted the pending requests. On Linux,
 * threads take turns. Another thread's submit or engine call waits until the queue is empty, or
 * gives KLN_ERR_BUSY once the owner has made no call for 3 seconds. A thread with no request of its
 * own acts for the owner in ready, collect and abort, unless it may still expect a result: because
 * its last submit found no turn or came before a fork, or another thread aborted or adopted its
 * requests. A program whose threads share the queue under a lock of its own calls kln_device_adopt
 * after taking that lock. Setting up and closing take no turn. No call is a cancellation point, or
 * safe in a signal handler.
 *
 * Elsewhere the driver knows no threads. A call that arrives during another, as from an interrupt
 * handler, gives KLN_ERR_BUSY; tasks that share a device need a lock from submit to collect.
 */
#ifndef KLEINIAN_DEVICE_H
#define KLEINIAN_DEVICE_H

#include "engine.h"
#include "protocol.h"

/* The way to the core's registers. Offsets are in bytes; a call moves `count` consecutive words,
 * at most KLN_POINT_WORDS, each exactly once and in rising order. */
typedef struct kln_transport {
    void *context;
    kln_status (*read)(void *context, uint32_t offset, uint32_t *words, size_t count);
    kln_status (*write)(void *context, uint32_t offset, const uint32_t *words, size_t count);

    /* Optional, and called between two looks at the status. It may sleep until the interrupt,
     * but must return after a bounded time without one. */
    kln_status (*wait)(void *context);

    uint32_t max_polls; /* looks at the status, after which a collect times out */
    bool interrupts;    /* the core raises irq_o while a result is ready */
} kln_transport;

/* A core mapped at `base`, polled. A collect times out after 2^26 looks. */
KLN_API void kln_mmio_transport(kln_transport *transport, volatile void *base);

/* What the core says of itself. */
typedef struct kln_device_info {
    char curve[16];    /* its SEC 2 name */
    uint32_t version;  /* of the register map: major << 16 | minor */
    uint32_t commands; /* bit c is set if it has the command with code c */
    uint32_t depth;    /* requests that it holds, from submit to collect */
    uint32_t profile;  /* its code in CAPABILITIES */
} kln_device_info;

/* From the core's counters, in cycles of its clock. The difference between the finished_at of
 * two results, modulo 2^32, is their interval. */
typedef struct kln_timing {
    uint32_t engine_cycles;
    uint32_t latency_cycles;
    uint32_t finished_at;
} kln_timing;

/* The members are private. They are here so that a device needs no allocation. */
typedef struct kln_device {
    kln_engine engine;
    kln_transport transport;
    kln_device_info info;
    const kln_random *blinding;
    uint8_t words;  /* in a coordinate */
    uint8_t queued; /* requests that the core holds */
    uint8_t lost;   /* older ones, dropped by a failure and not yet reported */
    bool needs_abort;
    uintptr_t reserved[4]; /* whose turn it is */
} kln_device;

/* Identifies the core and drops whatever an earlier user left in it. The transport is copied.
 * In the child of a fork, the device gives KLN_ERR_FORKED until this is called again. */
KLN_API kln_status kln_device_init(kln_device *device, const kln_transport *transport);

/* The device as an engine, for kln_mul and the protocols. A call for a curve other than
 * info.curve gives KLN_ERR_CURVE_MISMATCH, and one while this thread has requests pending
 * KLN_ERR_BUSY. kln_mul_batch keeps the queue full. */
KLN_API kln_engine *kln_device_engine(kln_device *device);

KLN_API const kln_device_info *kln_device_describe(const kln_device *device);
KLN_API const kln_transport *kln_device_transport(const kln_device *device);

/* Constant-time requests blind their projective coordinates from this source, which must outlive
 * the device. NULL turns blinding off. */
KLN_API void kln_device_set_blinding(kln_device *device, const kln_random *random);

/* Each queues a request and returns at once. The arguments are those of kln_mul_method,
 * kln_mul_base_method and kln_double_mul_method. With info.depth requests pending the answer is
 * KLN_ERR_QUEUE_FULL. Every submit that returns KLN_OK, and no other, is owed one collect. */
KLN_API kln_status kln_device_submit_mul(kln_device *device, const kln_curve *curve,
                                         const uint8_t *k, size_t k_len, const kln_point *p,
                                         const char *method);
KLN_API kln_status kln_device_submit_mul_base(kln_device *device, const kln_curve *curve,
                                              const uint8_t *k, size_t k_len, const char *method);
KLN_API kln_status kln_device_submit_double_mul(kln_device *device, const kln_curve *curve,
                                                const uint8_t *u, size_t u_len, const kln_point *p,
                                                const uint8_t *v, size_t v_len, const kln_point *q,
                                                const char *method);

/* Requests submitted and not yet collected. If they are another thread's, the answer is at most
 * info.depth - 1, and 0 for a thread that has ever submitted to this device. */
KLN_API size_t kln_device_pending(const kln_device *device);

/* Whether a collect would return without waiting, be it with a result or with a failure. */
KLN_API bool kln_device_ready(kln_device *device);

/* Waits for the oldest pending request and gives its outcome. `timing` may be NULL.
 *
 * After a time-out, a broken transport or a reset of the core, the driver aborts the core: the
 * other pending requests are lost, and their collects give KLN_ERR_ABORTED. Later ones work. */
KLN_API kln_status kln_device_collect(kln_device *device, kln_point *out, kln_timing *timing);

/* Drops every pending request, and has the core wipe them. No collect is owed afterwards.
 * KLN_ERR_BUSY if this thread may not act for their owner. */
KLN_API kln_status kln_device_abort(kln_device *device);

/* Makes this thread the owner of the pending requests: for a task that moves between threads, or to
 * clear up after a thread that has ended. The former owner must no longer count on them. */
KLN_API kln_status kln_device_adopt(kln_device *device);

/* How much of a batch one call works off. */
typedef struct kln_batch_part {
    size_t queue;        /* the most requests in the core at once, from 1 to info.depth */
    size_t answers;      /* the call returns after this many, which is at most `count` */
    kln_timing *timings; /* optional: the cycles of each of those that succeeds */
} kln_batch_part;

/* ---- With an operating system ---- */

/* kln_mul_batch in parts, for a caller that wants the first outcomes before it has the last
 * requests. Only the first part->answers products are finished. Some later ones stay pending, so
 * that the queue does not run empty between two calls. The next call passes the arrays from the
 * first unfinished product on, with any new ones behind: whatever is pending is taken to be the
 * first of them. kln_device_abort ends a batch early.
 *
 * The second does the same for u[i] G + v[i] q[i], with public scalars of `len` bytes. */
KLN_API kln_status kln_device_mul_batch(kln_device *device, const kln_curve *curve, kln_point *out,
                                        kln_status *each, const uint8_t *k, size_t k_len,
                                        const kln_point *points, size_t count, const char *method,
                                        const kln_batch_part *part);
KLN_API kln_status kln_device_double_mul_batch(kln_device *device, const kln_curve *curve,
                                               kln_point *out, kln_status *each, const uint8_t *u,
                                               const uint8_t *v, size_t len, const kln_point *q,
                                               size_t count, const kln_batch_part *part);

/* Opens a device by address, with blinding from the system's randomness:
 *
 *     serial:PORT or serial:PORT@BAUD    the UART bridge, at 1,000,000 baud unless told
 *     uio:PATH                           a Linux UIO device, such as /dev/uio0
 *     sim:PATH                           a Verilated model, which is a shared library
 *
 * On failure `message`, unless NULL, receives one line that names the cause. A port or a UIO
 * device that another program has open gives KLN_ERR_BUSY.
 *
 * The child of a fork inherits neither the connection nor pending requests. Its first call opens
 * the address anew, which gives KLN_ERR_BUSY while the parent holds a port or a UIO device. */
KLN_API kln_status kln_device_open(kln_device **device, const char *address, char *message,
                                   size_t message_size);

/* Aborts what is pending and frees a device from kln_device_open. NULL is allowed. */
KLN_API void kln_device_close(kln_device *device);

#endif
