/* The transport to a core in the processor's own address space. The mapping must be uncached and
 * keep accesses in order, as device memory does. */
#include <kleinian/device.h>

static kln_status mmio_read(void *base, uint32_t offset, uint32_t *words, size_t count) {
    const volatile uint32_t *registers = (volatile uint32_t *)base + offset / 4;
    while (count--)
        *words++ = *registers++;
    return KLN_OK;
}

static kln_status mmio_write(void *base, uint32_t offset, const uint32_t *words, size_t count) {
    volatile uint32_t *registers = (volatile uint32_t *)base + offset / 4;
    while (count--)
        *registers++ = *words++;
    return KLN_OK;
}

void kln_mmio_transport(kln_transport *transport, volatile void *base) {
    transport->context = (void *)(uintptr_t)base;
    transport->read = mmio_read;
    transport->write = mmio_write;
    transport->wait = NULL;
    transport->max_polls = UINT32_C(1) << 26;
    transport->interrupts = false;
}
