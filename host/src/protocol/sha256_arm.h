/* SHA-256's compression with the SHA-2 instructions of AArch64. It is a part of sha256.c. */
#include <arm_neon.h>
#include <sys/auxv.h>

static bool has_sha_instructions(void) {
    return getauxval(AT_HWCAP) & HWCAP_SHA2;
}

static uint32x4_t load_words(const uint8_t *in) {
    return vreinterpretq_u32_u8(vrev32q_u8(vld1q_u8(in)));
}

static void store_words(uint8_t *out, uint32x4_t words) {
    vst1q_u8(out, vrev32q_u8(vreinterpretq_u8_u32(words)));
}

__attribute__((target("+crypto"))) static void compress_one(uint8_t *out, const uint8_t *state,
                                                            const uint8_t *block) {
    uint32x4_t start_abcd = load_words(state), abcd = start_abcd;
    uint32x4_t start_efgh = load_words(state + 16), efgh = start_efgh;
    uint32x4_t w[4]; /* the last 16 words of the schedule */
#pragma GCC unroll 16
    for (int i = 0; i < 16; i++) {
        w[i % 4] = i < 4 ? load_words(block + 16 * i)
                         : vsha256su1q_u32(vsha256su0q_u32(w[i % 4], w[(i + 1) % 4]),
                                           w[(i + 2) % 4], w[(i + 3) % 4]);
        uint32x4_t addends = vaddq_u32(w[i % 4], vld1q_u32(round_constants + 4 * i)), old = abcd;
        abcd = vsha256hq_u32(abcd, efgh, addends);
        efgh = vsha256h2q_u32(efgh, old, addends);
    }
    store_words(out, vaddq_u32(abcd, start_abcd));
    store_words(out + 16, vaddq_u32(efgh, start_efgh));
}

static void compress_two(uint8_t *out, const uint8_t *state, const uint8_t *blocks) {
    compress_one(out, state, blocks);
    compress_one(out + SIZE, state, blocks + BLOCK);
}
