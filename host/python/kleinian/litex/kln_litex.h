/* The core that kleinian.litex added to this SoC. The headers that LiteX generates have the rest:
 * KLN_BASE, KLN_INTERRUPT, KLN_CURVE, KLN_QUEUE_DEPTH, KLN_KEY_SLOTS and KLN_HAS_DMA. */
#ifndef KLN_LITEX_H
#define KLN_LITEX_H

#include <generated/csr.h>
#include <generated/mem.h>
#include <generated/soc.h>
#include <kleinian.h>
#include <system.h>

#include "kln_registers.h"

/* The bits of the CSRs kln_ev_enable, kln_ev_status and kln_ev_pending. */
enum {
    KLN_LITEX_EVENT_CORE = 1, /* irq_o, which kln_transport's `interrupts` enables */
    KLN_LITEX_EVENT_DMA = 2,  /* from the last result of a transfer until kln_litex_finish */
};

/* kln_device_init, for polling. */
static inline kln_status kln_litex_init(kln_device *device) {
    kln_transport transport;
    kln_mmio_transport(&transport, (volatile void *)KLN_BASE);
    return kln_device_init(device, &transport);
}

#if KLN_HAS_DMA

/* kln_t is packed, so a compiler could reach its members a byte at a time. */
#define KLN_LITEX_REGISTER(name) (*(volatile uint32_t *)(KLN_BASE + offsetof(kln_t, name)))

/* Starts to send packets from memory, and to store their results; kleinian/packet.h packs and
 * unpacks both. Only the last request is packed without `more`. Until kln_litex_finish, leave the
 * buffers and the device alone. KLN_ERR_BUSY if a transfer or another request is pending. */
static inline kln_status kln_litex_start(uint32_t *results, size_t result_words,
                                         const uint32_t *requests, size_t request_words) {
    if (!results || !result_words || !requests || !request_words)
        return KLN_ERR_ARGUMENT;
    if (kln_writer_enable_read() || KLN_LITEX_REGISTER(status) & KLN__STATUS__PENDING_bm)
        return KLN_ERR_BUSY;
    KLN_LITEX_REGISTER(control) = KLN__CONTROL__CLEAR_bm;
    __asm__ volatile("" ::: "memory");
    flush_cpu_dcache();
    kln_writer_base_write((uintptr_t)results);
    kln_writer_length_write(result_words * sizeof *results);
    kln_reader_base_write((uintptr_t)requests);
    kln_reader_length_write(request_words * sizeof *requests);
    kln_writer_enable_write(1);
    kln_reader_enable_write(1);
    return KLN_OK;
}

/* Ends the transfer, after waiting at most `max_polls` looks for its last result. The results count
 * only with KLN_OK. After KLN_ERR_TIMEOUT, or KLN_ERR_ABORTED for an abort or a reset of the core,
 * the core has dropped every request, and the next transfer works. */
static inline kln_status kln_litex_finish(uint32_t max_polls) {
    if (!kln_writer_enable_read())
        return KLN_ERR_ARGUMENT;
    bool done, aborted;
    do {
        done = kln_writer_done_read();
        aborted = KLN_LITEX_REGISTER(status) & KLN__STATUS__REFUSAL_bm;
    } while (!done && !aborted && max_polls-- > 1);

    /* A results buffer that is too short leaves requests behind, which must not reach the next. */
    bool clean = done && !aborted && kln_reader_done_read() &&
                 !(KLN_LITEX_REGISTER(status) & KLN__STATUS__PENDING_bm);
    kln_reader_enable_write(0);
    kln_writer_enable_write(0);
    if (!clean) {
        KLN_LITEX_REGISTER(control) = KLN__CONTROL__ABORT_bm;
        for (uint32_t polls = 1u << 20; polls--;)
            if (!(KLN_LITEX_REGISTER(status) & KLN__STATUS__BUSY_bm))
                break;
    }
    flush_cpu_dcache();
    __asm__ volatile("" ::: "memory");
    return clean ? KLN_OK : aborted ? KLN_ERR_ABORTED : done ? KLN_ERR_ARGUMENT : KLN_ERR_TIMEOUT;
}

#endif
#endif
