#include "aes.h"

#include <kleinian.h>

#include "string.h"

static uint8_t s_box[256];

/* Multiplies each of four bytes by x, in AES's field. */
static uint32_t twice(uint32_t bytes) {
    return (bytes & 0x7f7f7f7f) << 1 ^ (bytes >> 7 & 0x01010101) * 0x1b;
}

static uint32_t rotate(uint32_t word, unsigned bytes) {
    return word >> 8 * bytes | word << (32 - 8 * bytes);
}

/* The S-box is an affine map of the inverse. Every byte but 0 is a power of x + 1. */
void aes_prepare(void) {
    uint8_t power[255] = {1};
    for (int i = 1; i < 255; i++)
        power[i] = (uint8_t)(power[i - 1] ^ twice(power[i - 1]));
    s_box[0] = 0x63;
    for (int i = 0; i < 255; i++) {
        unsigned b = power[(255 - i) % 255], shifts = b ^ b << 1 ^ b << 2 ^ b << 3 ^ b << 4;
        s_box[power[i]] = (uint8_t)(shifts ^ shifts >> 8 ^ 0x63);
    }
}

/* A word is a column, with row 0 in its low byte. Row i of the result comes from argument i. */
static uint32_t substitute(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    return s_box[a & 255] | s_box[b >> 8 & 255] << 8 | s_box[c >> 16 & 255] << 16 |
           (uint32_t)s_box[d >> 24] << 24;
}

void aes_encrypt(uint8_t *out, const uint8_t *key, const uint8_t *block) {
    struct {
        uint32_t key[4], state[4], next[4];
    } s;
    memcpy(s.key, key, sizeof s.key);
    memcpy(s.next, block, sizeof s.next);
    for (uint32_t round = 1, constant = 1; round <= 10; round++, constant = twice(constant)) {
        uint32_t word = rotate(s.key[3], 1);
        word = substitute(word, word, word, word) ^ constant;
        for (int i = 0; i < 4; i++) {
            s.state[i] = s.next[i] ^ s.key[i];
            s.key[i] = word ^= s.key[i];
        }
        for (int i = 0; i < 4; i++) {
            const uint32_t *x = s.state;
            uint32_t column = substitute(x[i], x[(i + 1) & 3], x[(i + 2) & 3], x[(i + 3) & 3]);
            uint32_t pairs = column ^ rotate(column, 1);
            s.next[i] = round < 10 ? twice(pairs) ^ rotate(column, 1) ^ rotate(pairs, 2)
                                   : column ^ s.key[i];
        }
    }
    memcpy(out, s.next, sizeof s.next);
    kln_wipe(&s, sizeof s);
}
