#include "string.h"

#include <stdint.h>

typedef uint32_t __attribute__((may_alias)) word;

/* Whole words where they are aligned, so that the software being compared is not held back. */
void *memcpy(void *to, const void *from, size_t len) {
    size_t i = 0;
    if (((uintptr_t)to | (uintptr_t)from) % sizeof(word) == 0)
        for (; i + sizeof(word) <= len; i += sizeof(word))
            *(word *)((char *)to + i) = *(const word *)((const char *)from + i);
    for (; i < len; i++)
        ((char *)to)[i] = ((const char *)from)[i];
    return to;
}

void *memset(void *to, int value, size_t len) {
    size_t i = 0;
    if ((uintptr_t)to % sizeof(word) == 0)
        for (; i + sizeof(word) <= len; i += sizeof(word))
            *(word *)((char *)to + i) = (uint8_t)value * 0x01010101u;
    for (; i < len; i++)
        ((char *)to)[i] = (char)value;
    return to;
}
