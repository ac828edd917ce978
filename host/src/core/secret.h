/* Building blocks of constant-time code. */
#ifndef KLN_CORE_SECRET_H
#define KLN_CORE_SECRET_H

#include <stddef.h>
#include <stdint.h>

/* Says that a value derived from a secret may steer a branch. It does nothing: the constant-time
 * tests link their own definition, so that they check the same objects that ship. */
void kln_declassify(const void *memory, size_t len);

/* Hides a mask's value from the compiler, which could otherwise turn a selection into a branch.
 * MemorySanitizer loses track of a value in an asm statement, and so gets a slower barrier. */
#ifdef __has_feature
#if __has_feature(memory_sanitizer)
#define KLN_CONCEAL(variable, constraint)                                                          \
    do {                                                                                           \
        volatile __typeof__(variable) concealed = variable;                                        \
        variable = concealed;                                                                      \
    } while (0)
#endif
#endif
#ifndef KLN_CONCEAL
#define KLN_CONCEAL(variable, constraint) __asm__("" : "+" constraint(variable))
#endif

/* All ones if the low bit is set. */
static inline uint64_t kln_mask(uint64_t bit) {
    uint32_t low = -(uint32_t)(bit & 1);
    KLN_CONCEAL(low, "r");
    return (uint64_t)(int64_t)(int32_t)low;
}

static inline uint64_t kln_zero_mask(uint64_t value) {
    return kln_mask((~value & (value - 1)) >> 63);
}

#endif
