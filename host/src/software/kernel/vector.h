/* A back end's instructions, behind one type: a vector of LANES blocks of 128 bits.
 *
 * Each lane holds a block of a different field element, so that a back end with two lanes computes
 * two products with the code that gives the others one. The includer has included the back end's
 * file, and ends with END_OF_TARGET.
 */
#include "software/types.h"

#define PRAGMA(text) _Pragma(#text)

#if !defined(TARGET)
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

/* In each lane, PICK(a, i, b, j) is word i of a below word j of b. */
#if LANES == 2
typedef uint64_t vec __attribute__((vector_size(32)));
#define PICK(a, i, b, j) SHUFFLE(a, b, i, 4 + j, 2 + i, 6 + j)
#else
typedef kln_block vec;
#define PICK(a, i, b, j) SHUFFLE(a, b, i, 2 + j)
#define LOW_LANE(a) (a)
#endif

#define ZERO ((vec){0})
