/* The back ends' instructions, behind one type: a vector of LANES blocks of 128 bits.
 *
 * Each lane holds a block of a different field element, so that the AVX2 back end computes two
 * products with the code that gives the others one. The includer defines BACKEND_PORTABLE,
 * BACKEND_AVX or BACKEND_AVX2, and ends with END_OF_TARGET.
 */
#include "software/types.h"

#define PRAGMA(text) _Pragma(#text)

#if defined(BACKEND_AVX2)
#include <immintrin.h>
#define TARGET "avx2,pclmul,vpclmulqdq"
#elif defined(BACKEND_AVX)
#include <wmmintrin.h>
#define TARGET "avx,pclmul"
#endif

#if defined(BACKEND_PORTABLE)
#define END_OF_TARGET
#elif defined(__clang__)
#define BEGIN_TARGET(isa)                                                                          \
    PRAGMA(clang attribute push(__attribute__((target(isa))), apply_to = function))
#define END_OF_TARGET PRAGMA(clang attribute pop)
BEGIN_TARGET(TARGET)
#else
#define BEGIN_TARGET(isa) PRAGMA(GCC target(isa))
#define END_OF_TARGET
BEGIN_TARGET(TARGET)
#endif

/* Loops have constant bounds. Unrolled, their arrays become registers and their zeros vanish. */
#if !KLN_FULL
#define UNROLLED_FOR for
#elif defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed" /* a sanitizer may keep a loop as it is */
#define UNROLLED_FOR PRAGMA(clang loop unroll(full)) for
#else
#define UNROLLED_FOR PRAGMA(GCC unroll 20) for
#endif
#define INLINE static inline __attribute__((always_inline))
#define OUTLINE static __attribute__((noinline, unused))

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (vec){__VA_ARGS__})
#endif

/* In each lane, PICK(a, i, b, j) is word i of a below word j of b, and CLMUL(a, i, b, j) is the
 * carry-less product of those two words. */
#if defined(BACKEND_AVX2)

#define LANES 2
typedef uint64_t vec __attribute__((vector_size(32)));
#define PICK(a, i, b, j) SHUFFLE(a, b, i, 4 + j, 2 + i, 6 + j)
#define CLMUL(a, i, b, j) ((vec)_mm256_clmulepi64_epi128((__m256i)(a), (__m256i)(b), i | j << 4))
#define CLSQUARE(a, i) CLMUL(a, i, a, i)

INLINE vec join(kln_block low, kln_block high) {
    return (vec)_mm256_set_m128i((__m128i)high, (__m128i)low);
}

INLINE kln_block low_lane(vec a) {
    return (kln_block)_mm256_castsi256_si128((__m256i)a);
}

INLINE kln_block high_lane(vec a) {
    return (kln_block)_mm256_extracti128_si256((__m256i)a, 1);
}

#else

#define LANES 1
typedef kln_block vec;
#define low_lane(a) (a)
#define PICK(a, i, b, j) SHUFFLE(a, b, i, 2 + j)

#if defined(BACKEND_AVX)
#define CLMUL(a, i, b, j) ((vec)_mm_clmulepi64_si128((__m128i)(a), (__m128i)(b), i | j << 4))
#define CLSQUARE(a, i) CLMUL(a, i, a, i)
#else
#include "software/portable.h"
#define CLMUL(a, i, b, j) kln_clmul((a)[i], (b)[j])
#define CLSQUARE(a, i) kln_clsquare((a)[i])
#endif

#endif

#define ZERO ((vec){0})
