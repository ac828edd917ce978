#include "core/bytes.h"

#if __STDC_HOSTED__

void kln_wipe(void *memory, size_t len) {
    __builtin_memset(memory, 0, len);
    __asm__ volatile("" : : "r"(memory) : "memory");
}

void kln_copy(void *to, const void *from, size_t len) {
    __builtin_memcpy(to, from, len);
}

#else

/* The stores are volatile, or the compiler would turn the loops into calls of the C library. */
typedef uint32_t __attribute__((may_alias)) any_word;

void kln_wipe(void *memory, size_t len) {
    volatile uint8_t *byte = memory;
    for (; len >= 4 && (uintptr_t)byte % 4 == 0; len -= 4, byte += 4)
        *(volatile any_word *)byte = 0;
    while (len--)
        *byte++ = 0;
}

void kln_copy(void *to, const void *from, size_t len) {
    volatile uint8_t *byte = to;
    const uint8_t *source = from;
    if (((uintptr_t)to | (uintptr_t)from) % 4 == 0)
        for (; len >= 4; len -= 4, byte += 4, source += 4)
            *(volatile any_word *)byte = *(const any_word *)source;
    while (len--)
        *byte++ = *source++;
}

#endif

__attribute__((noinline)) void kln_wipe_stack(size_t depth) {
    uint8_t stack[depth];
    kln_wipe(stack, depth);
}

void kln_words_from_bytes(uint32_t *words, size_t count, const uint8_t *bytes, size_t len) {
    kln_wipe(words, count * sizeof *words);
    for (size_t i = 0; i < len; i++)
        words[i / 4] |= (uint32_t)bytes[len - 1 - i] << 8 * (i % 4);
}

void kln_words_to_bytes(uint8_t *bytes, size_t len, const uint32_t *words) {
    for (size_t i = 0; i < len; i++)
        bytes[len - 1 - i] = (uint8_t)(words[i / 4] >> 8 * (i % 4));
}

bool kln_same_name(const char *a, const char *b) {
    for (; kln_lower(*a) == kln_lower(*b); a++, b++)
        if (!*a)
            return true;
    return false;
}
