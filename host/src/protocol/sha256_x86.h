/* SHA-256's compression with the SHA instructions of x86. It is a part of sha256.c. */
#include <cpuid.h>
#include <immintrin.h>

/* CPUID traps under a hypervisor, so it is asked once. Threads that race store the same answer. */
static bool has_sha_instructions(void) {
    enum { UNKNOWN, NO, YES };
    static int known;
    int answer = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (answer == UNKNOWN) {
        unsigned eax, ebx, ecx, edx;
        answer = __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && ebx & bit_SHA ? YES : NO;
        __atomic_store_n(&known, answer, __ATOMIC_RELAXED);
    }
    return answer == YES;
}

#define WITH_SHA __attribute__((target("sha,ssse3")))

/* Compresses one block, or two from the same state. An instruction takes twice as long to answer as
 * to start, so the second block is almost free. */
WITH_SHA __attribute__((always_inline)) static inline void
compress_lanes(int lanes, uint8_t *out, const uint8_t *state, const uint8_t *blocks) {
    const __m128i reverse = _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const __m128i swap_bytes = _mm_set_epi8(12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3);
    const __m128i *halves = (const __m128i *)state, *constants = (const __m128i *)round_constants;

    /* The instructions hold the eight words as these two vectors, with a and c at the top. */
    __m128i abcd = _mm_shuffle_epi8(_mm_loadu_si128(halves), reverse);
    __m128i efgh = _mm_shuffle_epi8(_mm_loadu_si128(halves + 1), reverse);
    __m128i start_abef = _mm_unpackhi_epi64(efgh, abcd), abef[2] = {start_abef, start_abef};
    __m128i start_cdgh = _mm_unpacklo_epi64(efgh, abcd), cdgh[2] = {start_cdgh, start_cdgh};

    __m128i schedule[2][4]; /* the last 16 words */
#pragma GCC unroll 32
    for (int turn = 0; turn < 16 * lanes; turn++) {
        int i = turn / lanes, lane = turn % lanes;
        __m128i *w = schedule[lane];
        if (i < 4) {
            const __m128i *block = (const __m128i *)(blocks + BLOCK * lane);
            w[i] = _mm_shuffle_epi8(_mm_loadu_si128(block + i), swap_bytes);
        } else {
            __m128i newest = w[(i + 3) % 4], sum = _mm_sha256msg1_epu32(w[i % 4], w[(i + 1) % 4]);
            sum = _mm_add_epi32(sum, _mm_alignr_epi8(newest, w[(i + 2) % 4], 4));
            w[i % 4] = _mm_sha256msg2_epu32(sum, newest);
        }
        __m128i addends = _mm_add_epi32(w[i % 4], _mm_loadu_si128(constants + i));
        cdgh[lane] = _mm_sha256rnds2_epu32(cdgh[lane], abef[lane], addends);
        addends = _mm_unpackhi_epi64(addends, addends);
        abef[lane] = _mm_sha256rnds2_epu32(abef[lane], cdgh[lane], addends);
    }
#pragma GCC unroll 2
    for (int lane = 0; lane < lanes; lane++) {
        __m128i upper = _mm_add_epi32(abef[lane], start_abef);
        __m128i lower = _mm_add_epi32(cdgh[lane], start_cdgh), *to = (__m128i *)(out + SIZE * lane);
        _mm_storeu_si128(to, _mm_shuffle_epi8(_mm_unpackhi_epi64(lower, upper), reverse));
        _mm_storeu_si128(to + 1, _mm_shuffle_epi8(_mm_unpacklo_epi64(lower, upper), reverse));
    }
}

WITH_SHA static void compress_one(uint8_t *out, const uint8_t *state, const uint8_t *block) {
    compress_lanes(1, out, state, block);
}

WITH_SHA static void compress_two(uint8_t *out, const uint8_t *state, const uint8_t *blocks) {
    compress_lanes(2, out, state, blocks);
}
