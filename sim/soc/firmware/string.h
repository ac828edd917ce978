/* The part of a C library that a freestanding compiler may call. */
#ifndef KLN_SOC_STRING_H
#define KLN_SOC_STRING_H

#include <stddef.h>

void *memcpy(void *to, const void *from, size_t len);
void *memset(void *to, int value, size_t len);

#endif
