/* Carry-less products without an instruction for them, in constant time wherever the processor's
 * integer multiplication is.
 *
 * Each factor is cut into four parts of every fourth bit. In the integer product of two parts, the
 * ones that meet in a place are counted there and in the three bits above it. So long as they are
 * fewer than 16, a mask leaves the parity of each count.
 */
#include "core/secret.h"
#include "software/types.h"

static inline bool runs_here(void) {
    return true;
}

#define BUILDS 1
#define CARRYLESS 0
#define LANES 1
#define CLMUL(a, i, b, j) clmul((a)[i], (b)[j])
#define CLSQUARE(a, i) clsquare(a, i)

#define FOURTH 0x1111111111111111u

#ifdef __SIZEOF_INT128__

/* The barrier keeps each sum in two registers; without it, products wait on the stack. */
static inline void add_integer_product(uint64_t sum[2], uint64_t a, uint64_t b) {
    __extension__ unsigned __int128 product = (unsigned __int128)a * b;
    sum[0] ^= (uint64_t)product;
    sum[1] ^= (uint64_t)(product >> 64);
    KLN_CONCEAL(sum[0], "r");
    KLN_CONCEAL(sum[1], "r");
}

/* Whole words could bring 16 ones together, so the top four bits of a go apart. Their product with
 * a part of b has no two ones in a place. */
static __attribute__((noinline, unused)) kln_block clmul(uint64_t a, uint64_t b) {
    uint64_t top = a & (uint64_t)15 << 60, rest = a ^ top, by_top[2] = {0};
    kln_block product = {0};
#pragma GCC unroll 4
    for (int place = 0; place < 4; place++) {
        uint64_t counts[2] = {0};
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            add_integer_product(counts, rest & FOURTH << i, b & FOURTH << (4 + place - i) % 4);
        product ^= (kln_block){counts[0], counts[1]} & FOURTH << place;
    }
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        add_integer_product(by_top, top, b & FOURTH << i);
    return product ^ (kln_block){by_top[0], by_top[1]};
}

#else

static inline __attribute__((always_inline)) uint64_t clmul32(uint32_t a, uint32_t b) {
    uint64_t a0 = a & 0x11111111, a1 = a & 0x22222222, a2 = a & 0x44444444, a3 = a & 0x88888888;
    uint64_t b0 = b & 0x11111111, b1 = b & 0x22222222, b2 = b & 0x44444444, b3 = b & 0x88888888;
    return ((a0 * b0 ^ a1 * b3 ^ a2 * b2 ^ a3 * b1) & FOURTH) |
           ((a0 * b1 ^ a1 * b0 ^ a2 * b3 ^ a3 * b2) & FOURTH << 1) |
           ((a0 * b2 ^ a1 * b1 ^ a2 * b0 ^ a3 * b3) & FOURTH << 2) |
           ((a0 * b3 ^ a1 * b2 ^ a2 * b1 ^ a3 * b0) & FOURTH << 3);
}

static __attribute__((noinline, unused)) kln_block clmul(uint64_t a, uint64_t b) {
    uint64_t low = clmul32((uint32_t)a, (uint32_t)b);
    uint64_t high = clmul32((uint32_t)(a >> 32), (uint32_t)(b >> 32));
    uint64_t middle = clmul32((uint32_t)(a ^ a >> 32), (uint32_t)(b ^ b >> 32)) ^ low ^ high;
    return (kln_block){low ^ middle << 32, high ^ middle >> 32};
}

#endif

/* A square has the bits of a word with zeros between them. This spreads the low half of each byte.
 */
static inline kln_block spread_nibbles(kln_block a) {
    a &= 0x0f0f0f0f0f0f0f0f;
    a = (a | a << 2) & 0x3333333333333333;
    return (a | a << 1) & 0x5555555555555555;
}

#if (defined(__SSE2__) || defined(__AARCH64EL__)) && __has_builtin(__builtin_shufflevector)

/* One instruction interleaves bytes, and both words of a block share the steps before it. */
static inline kln_block clsquare(kln_block a, int word) {
    typedef uint8_t bytes __attribute__((vector_size(16)));
    bytes low = (bytes)spread_nibbles(a), high = (bytes)spread_nibbles(a >> 4);
#define FOUR_FROM(i) i, i + 16, i + 1, i + 17, i + 2, i + 18, i + 3, i + 19
    return (kln_block)(word ? __builtin_shufflevector(low, high, FOUR_FROM(8), FOUR_FROM(12))
                            : __builtin_shufflevector(low, high, FOUR_FROM(0), FOUR_FROM(4)));
}

#else

static inline kln_block clsquare(kln_block a, int word) {
    kln_block spread = {a[word] & 0xffffffff, a[word] >> 32};
    spread = (spread | spread << 16) & 0x0000ffff0000ffff;
    spread = (spread | spread << 8) & 0x00ff00ff00ff00ff;
    return spread_nibbles(spread | spread << 4);
}

#endif
