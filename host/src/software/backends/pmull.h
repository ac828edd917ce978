/* AArch64 Linux with PMULL, which is part of the cryptographic extension. */
#include "software/types.h"

#if KLN_FULL && defined(__AARCH64EL__) && defined(__linux__)

#include <arm_neon.h>
#include <sys/auxv.h>

static inline bool runs_here(void) {
    return getauxval(AT_HWCAP) & HWCAP_PMULL;
}

#define BUILDS 1
#define TARGET "+crypto"
#define CARRYLESS 1
#define LANES 1

/* PMULL takes both low words, and PMULL2 both high ones. For a mixed pair, a's words swap. */
#define WORD_AT(a, i, j) ((poly64x2_t)(i == j ? (a) : PICK(a, 1, a, 0)))
#define CLMUL(a, i, b, j)                                                                          \
    ((vec)(j ? vmull_high_p64(WORD_AT(a, i, j), (poly64x2_t)(b))                                   \
             : vmull_p64(WORD_AT(a, i, j)[0], ((poly64x2_t)(b))[0])))
#define CLSQUARE(a, i) CLMUL(a, i, a, i)

#endif
