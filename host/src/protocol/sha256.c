/* SHA-256 (FIPS 180-4), with the processor's SHA instructions where it has them.
 *
 * A state is kept as the 32 bytes that would be its digest. */
#include "hmac.h"

enum { SIZE = 32, BLOCK = 64, LENGTH_BYTES = 8 };

/* The first 32 fractional bits of the square roots of 8 primes, and of the cube roots of 64. */
static const uint8_t initial_state[SIZE] = {
    0x6a, 0x09, 0xe6, 0x67, 0xbb, 0x67, 0xae, 0x85, 0x3c, 0x6e, 0xf3, 0x72, 0xa5, 0x4f, 0xf5, 0x3a,
    0x51, 0x0e, 0x52, 0x7f, 0x9b, 0x05, 0x68, 0x8c, 0x1f, 0x83, 0xd9, 0xab, 0x5b, 0xe0, 0xcd, 0x19};
static const uint32_t round_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

static uint32_t load_word(const uint8_t *in) {
    return (uint32_t)in[0] << 24 | (uint32_t)in[1] << 16 | (uint32_t)in[2] << 8 | in[3];
}

static void store_word(uint8_t *out, uint32_t word) {
    out[0] = (uint8_t)(word >> 24);
    out[1] = (uint8_t)(word >> 16);
    out[2] = (uint8_t)(word >> 8);
    out[3] = (uint8_t)word;
}

static uint32_t rotate(uint32_t word, unsigned places) {
    return word >> places | word << (32 - places);
}

static void compress_portably(uint8_t *out, const uint8_t *state, const uint8_t *block) {
    uint32_t w[64];
    for (size_t i = 0; i < 16; i++)
        w[i] = load_word(block + 4 * i);
    for (size_t i = 16; i < 64; i++)
        w[i] = w[i - 16] + (rotate(w[i - 15], 7) ^ rotate(w[i - 15], 18) ^ w[i - 15] >> 3) +
               w[i - 7] + (rotate(w[i - 2], 17) ^ rotate(w[i - 2], 19) ^ w[i - 2] >> 10);

    uint32_t start[8];
    for (size_t i = 0; i < 8; i++)
        start[i] = load_word(state + 4 * i);
    uint32_t a = start[0], b = start[1], c = start[2], d = start[3];
    uint32_t e = start[4], f = start[5], g = start[6], h = start[7];
    for (size_t i = 0; i < 64; i++) {
        uint32_t t1 = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + (g ^ (e & (f ^ g))) +
                      round_constants[i] + w[i];
        uint32_t t2 = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) | (c & (a | b)));
        h = g, g = f, f = e, e = d + t1;
        d = c, c = b, b = a, a = t1 + t2;
    }
    w[0] = a, w[1] = b, w[2] = c, w[3] = d, w[4] = e, w[5] = f, w[6] = g, w[7] = h;
    for (size_t i = 0; i < 8; i++)
        store_word(out + 4 * i, start[i] + w[i]);
    kln_wipe(w, sizeof w);
    kln_wipe(start, sizeof start);
}

static void compress_pair_portably(uint8_t *out, const uint8_t *state, const uint8_t *blocks) {
    compress_portably(out, state, blocks);
    compress_portably(out + SIZE, state, blocks + BLOCK);
}

/* Each of these has has_sha_instructions, compress_one and compress_two. */
#if __STDC_HOSTED__ && defined(__x86_64__)
#define SHA_INSTRUCTIONS "sha256_x86.h"
#elif __STDC_HOSTED__ && defined(__AARCH64EL__) && defined(__linux__)
#define SHA_INSTRUCTIONS "sha256_arm.h"
#endif

#ifdef SHA_INSTRUCTIONS
#include SHA_INSTRUCTIONS

static void compress(uint8_t *out, const uint8_t *state, const uint8_t *block) {
    (has_sha_instructions() ? compress_one : compress_portably)(out, state, block);
}

static void compress_pair(uint8_t *out, const uint8_t *state, const uint8_t *blocks) {
    (has_sha_instructions() ? compress_two : compress_pair_portably)(out, state, blocks);
}

#else
#define compress compress_portably
#define compress_pair compress_pair_portably
#endif

/* The digest of a message of which `done` bytes, in whole blocks, have led to `state`. */
static void finish(uint8_t *out, const uint8_t *state, uint64_t done, const uint8_t *rest,
                   size_t len) {
    uint8_t next[SIZE], block[BLOCK] = {0};
    uint64_t bits = 8 * (done + len);
    for (; len >= BLOCK; len -= BLOCK, rest += BLOCK, state = next)
        compress(next, state, rest);
    if (len)
        kln_copy(block, rest, len);
    block[len] = 0x80;
    if (len >= BLOCK - LENGTH_BYTES) {
        compress(next, state, block);
        state = next;
        kln_wipe(block, sizeof block);
    }
    store_word(block + BLOCK - 8, (uint32_t)(bits >> 32));
    store_word(block + BLOCK - 4, (uint32_t)bits);
    compress(out, state, block);
    kln_wipe(next, sizeof next);
    kln_wipe(block, sizeof block);
}

static void digest(uint8_t *out, const uint8_t *data, size_t len) {
    finish(out, initial_state, 0, data, len);
}

/* A prepared key is the state after HMAC's inner pad, and then the state after its outer pad. */
static void prepare(uint8_t *prepared, const uint8_t *key) {
    static const uint8_t of_zeros[2 * SIZE] = {
        0xf4, 0x54, 0xde, 0xad, 0x97, 0x25, 0x21, 0x4f, 0x90, 0xda, 0xf2, 0xa0, 0xdf,
        0x12, 0x28, 0xea, 0x64, 0xe5, 0x75, 0x0f, 0xa3, 0x92, 0x41, 0x81, 0x82, 0x4a,
        0x93, 0x2b, 0xf8, 0xe0, 0x4e, 0x32, 0xd3, 0x85, 0x48, 0x0f, 0x7a, 0xbb, 0x64,
        0x77, 0x37, 0xc9, 0xc5, 0x38, 0x5d, 0xd8, 0x24, 0x67, 0x8e, 0x04, 0x3a, 0x72,
        0x75, 0x34, 0x34, 0xb0, 0xde, 0xb8, 0x28, 0x18, 0x36, 0x1d, 0x45, 0xa6};
    if (!key) {
        kln_copy(prepared, of_zeros, sizeof of_zeros);
        return;
    }
    uint8_t padded[2][BLOCK];
    for (size_t i = 0; i < SIZE; i++) {
        padded[0][i] = key[i] ^ KLN_INNER_PAD;
        padded[1][i] = key[i] ^ KLN_OUTER_PAD;
        padded[0][SIZE + i] = KLN_INNER_PAD;
        padded[1][SIZE + i] = KLN_OUTER_PAD;
    }
    compress_pair(prepared, initial_state, (const uint8_t *)padded);
    kln_wipe(padded, sizeof padded);
}

static void mac(uint8_t *out, const uint8_t *prepared, const uint8_t *message, size_t len) {
    /* The last block of a message of BLOCK + SIZE bytes, which is 0x300 bits. */
    uint8_t block[BLOCK] = {[SIZE] = 0x80, [BLOCK - 2] = 3};
    if (len == SIZE) { /* as most are in RFC 6979 */
        __builtin_memcpy(block, message, SIZE);
        compress(block, prepared, block);
    } else {
        finish(block, prepared, BLOCK, message, len);
    }
    compress(out, prepared + SIZE, block);
    kln_wipe(block, SIZE);
}

const kln_hash *kln_sha256(void) {
    static const kln_built_in_hash functions = {digest, prepare, mac};
    static const kln_hash hash = {kln_built_in_digest, (void *)&functions, SIZE, BLOCK};
    return &hash;
}
