/* x86-64 with AVX and PCLMULQDQ. */
#include "software/types.h"

#if KLN_FULL && defined(__x86_64__)

#include <wmmintrin.h>

#include "software/x86.h"

static inline bool runs_here(void) {
    return kln_has_avx_and(bit_PCLMUL);
}

#define BUILDS 1
#define TARGET "avx,pclmul"
#define CARRYLESS 1
#define LANES 1
#define CLMUL(a, i, b, j) ((vec)_mm_clmulepi64_si128((__m128i)(a), (__m128i)(b), i | j << 4))
#define CLSQUARE(a, i) CLMUL(a, i, a, i)

#endif
