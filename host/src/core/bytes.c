#include "core/bytes.h"

void kln_wipe(void *memory, size_t len) {
#if __STDC_HOSTED__
    __builtin_memset(memory, 0, len);
    __asm__ volatile("" : : "r"(memory) : "memory");
#else
    for (volatile uint8_t *byte = memory; len; len--)
        *byte++ = 0;
#endif
}

void kln_copy(void *to, const void *from, size_t len) {
#if __STDC_HOSTED__
    __builtin_memcpy(to, from, len);
#else
    const uint8_t *source = from;
    for (volatile uint8_t *byte = to; len; len--)
        *byte++ = *source++;
#endif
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
