/* AArch64 Linux with PMULL, which is part of the cryptographic extension. */
#include "software/types.h"

#if KLN_FULL && defined(__AARCH64EL__) && defined(__linux__)

#include <sys/auxv.h>

static inline bool runs_here(void) {
    return getauxval(AT_HWCAP) & HWCAP_PMULL;
}

#define BUILDS 1
#define TARGET "+crypto"
#define CARRYLESS 1
#define LANES 1

/* PMULL takes both low words, and PMULL2 both high ones. For a mixed pair, a's words swap. This is
 * assembly, since GCC moves the operands of the intrinsics through the stack. */
#define CLMUL(a, i, b, j)                                                                          \
    __extension__({                                                                                \
        vec result_, left_ = i == j ? (a) : PICK(a, 1, a, 0);                                      \
        if (j)                                                                                     \
            __asm__("pmull2 %0.1q, %1.2d, %2.2d" : "=w"(result_) : "w"(left_), "w"(b));            \
        else                                                                                       \
            __asm__("pmull %0.1q, %1.1d, %2.1d" : "=w"(result_) : "w"(left_), "w"(b));             \
        result_;                                                                                   \
    })
#define CLSQUARE(a, i) CLMUL(a, i, a, i)

#endif
