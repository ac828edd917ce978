/* x86-64 with AVX2 and VPCLMULQDQ, which gives two products at once. */
#include "software/types.h"

#if KLN_FULL && defined(__x86_64__)

#include <immintrin.h>

#include "software/x86.h"

static inline bool runs_here(void) {
    unsigned eax, ebx, ecx, edx;
    return kln_has_avx_and(bit_PCLMUL) && __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) &&
           (ebx & bit_AVX2) && (ecx & bit_VPCLMULQDQ);
}

#define BUILDS 1
#define TARGET "avx2,pclmul,vpclmulqdq"
#define CARRYLESS 1
#define LANES 2
#define CLMUL(a, i, b, j) ((vec)_mm256_clmulepi64_epi128((__m256i)(a), (__m256i)(b), i | j << 4))
#define CLSQUARE(a, i) CLMUL(a, i, a, i)
#define JOIN(low, high) ((vec)_mm256_set_m128i((__m128i)(high), (__m128i)(low)))
#define LOW_LANE(a) ((kln_block)_mm256_castsi256_si128((__m256i)(a)))
#define HIGH_LANE(a) ((kln_block)_mm256_extracti128_si256((__m256i)(a), 1))

#endif
