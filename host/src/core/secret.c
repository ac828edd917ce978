#include "core/secret.h"

__attribute__((weak)) void kln_declassify(const void *memory, size_t len) {
    (void)memory;
    (void)len;
}
