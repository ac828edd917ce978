/* Negre and Robert's fused products AB + CD and AB,AC for their three multipliers, each against
 * two separate products, and their very lazy reduction against a full one. */
#include "study.h"

#if CARRYLESS && LANES == 1

#include "software/kernel/field.h"

#include "software/kernel/comb.h"

/* Each multiplier takes a form, and reads its operands A, B, C, D in that order. */
typedef enum { AB, AB_PLUS_CD, AB_AND_AC } form;

#define INPUTS(kind) (kind == AB ? 2 : kind == AB_AND_AC ? 3 : 4)
#define OUTPUTS(kind) (kind == AB_AND_AC ? 2 : 1)
#define EACH(i, count) UNROLLED_FOR (int i = 0, i##_end = (count); i < i##_end; i++)

/* Recursive Karatsuba. The fused forms share the sums of A, or the reconstruction. */

#define LEAF(in, word, kind, output)                                                               \
    (CLMUL(in[0], word, in[1 + output], word) ^                                                    \
     (kind == AB_PLUS_CD ? CLMUL(in[2], word, in[3], word) : ZERO))

INLINE void recursive_1(vec (*out)[8], vec (*in)[4], form kind) {
    vec block[4] = {ZERO}, sum[4] = {ZERO};
    EACH (i, INPUTS(kind)) {
        block[i] = in[i][0];
        sum[i] = block[i] ^ PICK(block[i], 1, block[i], 0);
    }
    EACH (o, OUTPUTS(kind)) {
        vec low = LEAF(block, 0, kind, o), high = LEAF(block, 1, kind, o);
        vec middle = LEAF(sum, 0, kind, o) ^ low ^ high;
        out[o][0] = low ^ PICK(ZERO, 0, middle, 0);
        out[o][1] = high ^ PICK(middle, 1, ZERO, 0);
    }
}

#define RECURSIVE(name, inner, half)                                                               \
    INLINE void name(vec(*out)[8], vec(*in)[4], form kind) {                                       \
        vec part[3][4][4], product[3][2][8];                                                       \
        EACH (i, INPUTS(kind))                                                                     \
            EACH (j, half) {                                                                       \
                part[0][i][j] = in[i][j];                                                          \
                part[1][i][j] = in[i][half + j];                                                   \
                part[2][i][j] = in[i][j] ^ in[i][half + j];                                        \
            }                                                                                      \
        EACH (p, 3)                                                                                \
            inner(product[p], part[p], kind);                                                      \
        EACH (o, OUTPUTS(kind))                                                                    \
            EACH (j, half) {                                                                       \
                vec shared = product[0][o][half + j] ^ product[1][o][j];                           \
                out[o][j] = product[0][o][j];                                                      \
                out[o][half + j] = shared ^ product[0][o][j] ^ product[2][o][j];                   \
                out[o][2 * half + j] = shared ^ product[1][o][half + j] ^ product[2][o][half + j]; \
                out[o][3 * half + j] = product[1][o][half + j];                                    \
            }                                                                                      \
    }

RECURSIVE(recursive_2, recursive_1, 1)
RECURSIVE(recursive_4, recursive_2, 2)

INLINE void karat_rec(uint64_t (*results)[16], const kln_fe *const *in, form kind) {
    vec blocks[4][4], product[2][8];
    EACH (i, INPUTS(kind))
        EACH (j, BLOCKS)
            blocks[i][j] = in[i]->block[j];
    if (BLOCKS == 2)
        recursive_2(product, blocks, kind);
    else
        recursive_4(product, blocks, kind);
    EACH (o, OUTPUTS(kind))
        EACH (j, WORDS)
            __builtin_memcpy(&results[o][2 * j], &product[o][j], sizeof(vec));
}

/* The comb, on whole operands and on halves. */

#define COMB(name, n)                                                                              \
    OUTLINE void name##_prepare(comb_table *table, const uint64_t *a) {                            \
        comb_prepare(table, a, n);                                                                 \
    }                                                                                              \
    OUTLINE void name##_sweep(uint64_t *product, const comb_table *a, const uint64_t *b,           \
                              const comb_table *c, const uint64_t *d) {                            \
        comb_sweep(product, a, b, c, d, n);                                                        \
    }                                                                                              \
    INLINE void name(uint64_t (*results)[16], const kln_fe *const *in, form kind) {                \
        comb_table a, c;                                                                           \
        name##_prepare(&a, in[0]->word);                                                           \
        if (kind == AB_PLUS_CD)                                                                    \
            name##_prepare(&c, in[2]->word);                                                       \
        EACH (o, OUTPUTS(kind))                                                                    \
            name##_sweep(results[o], &a, in[1 + o]->word, kind == AB_PLUS_CD ? &c : NULL,          \
                         in[INPUTS(kind) - 1]->word);                                              \
    }

#define HALF ((WORDS + 1) / 2)
COMB(whole_comb, WORDS)
COMB(half_comb, HALF)

/* One level of Karatsuba over the comb. */
INLINE void karat_comb(uint64_t (*results)[16], const kln_fe *const *in, form kind) {
    kln_fe part[3][4];
    uint64_t product[3][2][16];
    EACH (i, INPUTS(kind))
        EACH (j, HALF) {
            part[0][i].word[j] = in[i]->word[j];
            part[1][i].word[j] = in[i]->word[HALF + j];
            part[2][i].word[j] = in[i]->word[j] ^ in[i]->word[HALF + j];
        }
    for (int p = 0; p < 3; p++) {
        const kln_fe *parts[] = {&part[p][0], &part[p][1], &part[p][2], &part[p][3]};
        half_comb(product[p], parts, kind);
    }
    EACH (o, OUTPUTS(kind)) {
        EACH (j, 2 * HALF) {
            results[o][j] = product[0][o][j];
            results[o][2 * HALF + j] = product[1][o][j];
        }
        EACH (j, 2 * HALF)
            results[o][HALF + j] ^= product[0][o][j] ^ product[1][o][j] ^ product[2][o][j];
    }
}

/* Bit by bit, to check the others. */
INLINE void bitwise(uint64_t (*results)[16], const kln_fe *const *in, form kind) {
    (void)kind;
    __builtin_memset(results[0], 0, sizeof results[0]);
    for (int i = 0; i < 64 * WORDS; i++)
        for (int j = 0; j < 64 * WORDS; j++)
            results[0][(i + j) / 64] ^=
                (in[0]->word[i / 64] >> i % 64 & in[1]->word[j / 64] >> j % 64 & 1) << (i + j) % 64;
}

#define SEPARATE(name)                                                                             \
    OUTLINE void name##_once(uint64_t (*results)[16], const kln_fe *a, const kln_fe *b) {          \
        name(results, (const kln_fe *[]){a, b, a, b}, AB);                                         \
    }                                                                                              \
    static void name##_sum(uint64_t (*results)[16], const kln_fe *in) {                            \
        uint64_t second[1][16];                                                                    \
        name##_once(results, &in[0], &in[1]);                                                      \
        name##_once(second, &in[2], &in[3]);                                                       \
        for (int i = 0; i < 2 * WORDS; i++)                                                        \
            results[0][i] ^= second[0][i];                                                         \
    }                                                                                              \
    static void name##_both(uint64_t (*results)[16], const kln_fe *in) {                           \
        name##_once(results, &in[0], &in[1]);                                                      \
        name##_once(results + 1, &in[0], &in[2]);                                                  \
    }

#define FUSED(name)                                                                                \
    SEPARATE(name)                                                                                 \
    static void name##_fused_sum(uint64_t (*results)[16], const kln_fe *in) {                      \
        name(results, (const kln_fe *[]){in, in + 1, in + 2, in + 3}, AB_PLUS_CD);                 \
    }                                                                                              \
    static void name##_fused_both(uint64_t (*results)[16], const kln_fe *in) {                     \
        name(results, (const kln_fe *[]){in, in + 1, in + 2, in + 3}, AB_AND_AC);                  \
    }

SEPARATE(bitwise)
FUSED(karat_rec)
FUSED(whole_comb)
FUSED(karat_comb)

/* Eight products in a row, reduced to m bits after each or only after the last. */
INLINE void chain(uint64_t (*results)[16], const kln_fe *in, bool very_lazy) {
    kln_fe value = in[0];
    for (int left = 8; left--;) {
        mul(&value, &value, &in[1]);
        if (!very_lazy || !left)
            canonical(&value, &value);
    }
    __builtin_memcpy(results[0], &value, 8 * WORDS);
}

static void chain_reduced(uint64_t (*results)[16], const kln_fe *in) {
    chain(results, in, false);
}

static void chain_very_lazy(uint64_t (*results)[16], const kln_fe *in) {
    chain(results, in, true);
}

#define CONTESTS(name, label)                                                                      \
    {"AB+CD", label, label "-fused", name##_sum, name##_fused_sum, bitwise_sum}, {                 \
        "AB,AC", label, label "-fused", name##_both, name##_fused_both, bitwise_both               \
    }

const study STUDY = {
    "fusion",
    BACKEND_NAME,
    DEGREE,
    WORDS,
    {
        CONTESTS(karat_rec, "karat-rec"),
        CONTESTS(whole_comb, "comb"),
        CONTESTS(karat_comb, "karat-comb"),
        {"8 products", "reduced", "very-lazy", chain_reduced, chain_very_lazy, NULL},
    },
};

END_OF_TARGET

#else

const study STUDY = {.backend = ""};

#endif
