/* A kP, a signature and, on a core with a DMA, a batch. It prints lines of a name and a number in
 * hex. The CPU waits for each result by the core's interrupt. */
#include <irq.h>
#include <kln_litex.h>

#include "inputs.h"

#define SCALAR_BYTES sizeof key
#define COUNT (sizeof scalars / SCALAR_BYTES)

static const kln_curve *curve;
static kln_point point;

static void put(char letter) {
    while (uart_txfull_read())
        ;
    uart_rxtx_write((uint8_t)letter);
}

static void print(const char *name, const uint8_t *bytes, size_t len) {
    while (*name)
        put(*name++);
    put(' ');
    for (size_t i = 0; i < 2 * len; i++)
        put("0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15]);
    put('\r');
    put('\n');
}

static void print_number(const char *name, uint32_t value) {
    value = __builtin_bswap32(value);
    print(name, (const uint8_t *)&value, sizeof value);
}

static _Noreturn void stop(const char *why, uint32_t number) {
    print_number(why, number);
    while (!uart_txempty_read())
        ;
#ifdef CSR_SIM_FINISH_BASE
    sim_finish_finish_write(1);
#endif
    for (;;)
        ;
}

static void check(kln_status status) {
    if (status)
        stop(kln_status_string(status), status);
}

static void print_point(const char *name, const kln_point *p) {
    uint8_t encoded[KLN_MAX_POINT_BYTES];
    size_t len = sizeof encoded;
    check(kln_point_encode(curve, encoded, &len, p, false));
    print(name, encoded, len);
}

static uint32_t cycles(void) {
    timer0_uptime_latch_write(1);
    return (uint32_t)timer0_uptime_cycles_read();
}

static volatile uint32_t interrupts;

/* The events are levels, so the handler masks them, and the next wait enables its own again. */
void isr(void) {
    if (!(irq_pending() & 1u << KLN_INTERRUPT))
        stop("trap", csrr(mcause));
    kln_ev_enable_write(0);
    interrupts++;
}

/* Where an operating system would run another task. */
static void wait_for(uint32_t event) {
    uint32_t before = interrupts;
    kln_ev_enable_write(event);
    for (uint32_t patience = 1u << 20; interrupts == before && patience; patience--)
        ;
}

static kln_status wait_for_core(void *context) {
    (void)context;
    wait_for(KLN_LITEX_EVENT_CORE);
    return KLN_OK;
}

static void multiply_and_sign(kln_engine *engine) {
    kln_point product;
    uint32_t start = cycles();
    check(kln_mul(engine, curve, &product, scalars, SCALAR_BYTES, &point));
    print_number("mul_cycles", cycles() - start);
    print_point("product", &product);

    uint8_t signature[KLN_MAX_SIGNATURE_BYTES];
    size_t len = sizeof signature;
    start = cycles();
    check(kln_ecdsa_sign(engine, curve, signature, &len, key, sizeof key, digest, sizeof digest,
                         kln_sha256()));
    print_number("sign_cycles", cycles() - start);
    print("signature", signature, len);
    print_number("core_interrupts", interrupts);
}

#if KLN_HAS_DMA
static void multiply_by_dma(void) {
    size_t request = kln_packet_mul_words(curve), result = kln_packet_result_words(curve);
    uint32_t *requests = (uint32_t *)MAIN_RAM_BASE, *results = requests + COUNT * request;

    uint32_t start = cycles();
    for (size_t i = 0; i < COUNT; i++)
        check(kln_packet_pack_mul(curve, requests + i * request, scalars + i * SCALAR_BYTES,
                                  SCALAR_BYTES, &point, NULL, (uint8_t)i, i + 1 < COUNT));
    print_number("pack_cycles", cycles() - start);

    /* A transfer that is given up must leave nothing behind for the next. */
    check(kln_litex_start(results, COUNT * result, requests, COUNT * request));
    if (kln_litex_finish(1) != KLN_ERR_TIMEOUT)
        stop("no time-out", 0);

    interrupts = 0;
    start = cycles();
    check(kln_litex_start(results, COUNT * result, requests, COUNT * request));
    wait_for(KLN_LITEX_EVENT_DMA);
    check(kln_litex_finish(1));
    print_number("dma_cycles", cycles() - start);
    print_number("dma_interrupts", interrupts);

    uint32_t unpacking = 0;
    for (size_t i = 0; i < COUNT; i++) {
        kln_point product;
        start = cycles();
        check(kln_packet_unpack(curve, &product, NULL, results + i * result, (uint8_t)i));
        unpacking += cycles() - start;
        print_point("batch", &product);
    }
    print_number("unpack_cycles", unpacking);
}
#endif

int main(void) {
    irq_setmask(1u << KLN_INTERRUPT);
    irq_setie(1);

    static kln_device device;
    kln_transport transport;
    kln_mmio_transport(&transport, (volatile void *)KLN_BASE);
    transport.interrupts = true;
    transport.wait = wait_for_core;
    transport.max_polls = 16;
    check(kln_device_init(&device, &transport));

    kln_engine *engine = kln_device_engine(&device);
    curve = kln_curve_by_name(KLN_CURVE);
    check(kln_point_decode_on(engine, curve, &point, encoded_point, sizeof encoded_point));
    multiply_and_sign(engine);
#if KLN_HAS_DMA
    multiply_by_dma();
#endif
    stop("done", 0);
}
