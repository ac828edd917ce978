/* Memory and text helpers that need no C library. */
#ifndef KLN_CORE_BYTES_H
#define KLN_CORE_BYTES_H

#include <kleinian/software.h>

void kln_copy(void *to, const void *from, size_t len);

/* Called from the frame that called the work, this covers its locals and the compiler's spills. */
void kln_wipe_stack(size_t depth);

/* Between `len` big-endian bytes and little-endian words, in constant time. */
void kln_words_from_bytes(uint32_t *words, size_t count, const uint8_t *bytes, size_t len);
void kln_words_to_bytes(uint8_t *bytes, size_t len, const uint32_t *words);

/* Whether two names are equal but for ASCII letter case. */
bool kln_same_name(const char *a, const char *b);

static inline char kln_lower(char c) {
    return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

#endif
