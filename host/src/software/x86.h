/* What the probes of the x86-64 back ends share. */
#ifndef KLN_SOFTWARE_X86_H
#define KLN_SOFTWARE_X86_H

#include <cpuid.h>
#include <stdbool.h>

/* Whether the processor has AVX and these other bits in ECX of leaf 1, and the operating system
 * saves the AVX registers. */
static inline bool kln_has_avx_and(unsigned others) {
    const unsigned needed = others | bit_OSXSAVE | bit_AVX, sse_and_avx_state = 6;
    unsigned eax, ebx, ecx, edx;
    if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || (ecx & needed) != needed)
        return false;
    __asm__("xgetbv" : "=a"(eax), "=d"(edx) : "c"(0));
    return (eax & sse_and_avx_state) == sse_and_avx_state;
}

#endif
