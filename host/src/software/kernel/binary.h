/* GF(2^m), in WORDS words. The field's generated header gives:
 *
 *   DEGREE, TAPS     the reduction polynomial f: m, and its other exponents
 *   FOLD, FOLD_TAPS  x^(64 * WORDS) mod f, as words and as exponents
 *   PART             the words in a part of the outer Karatsuba level
 *   REDUCTION        the faster one, given a carry-less multiplier
 */
#define COLUMNS (2 * WORDS)

typedef enum { SHIFT_AND_ADD, MULTIPLY_AND_ADD } reduction;

/* Words k and k + 1 of the sum of the columns. */
INLINE vec merged(const vec *column, int k) {
    return column[k] ^ PICK(k ? column[k - 1] : ZERO, 1, column[k + 1], 0);
}

/* Word k alone. */
INLINE vec merged_word(const vec *column, int k) {
    return PICK(column[k], 0, ZERO, 0) ^ PICK(column[k - 1], 1, ZERO, 0);
}

INLINE void fold_by_multiplying(vec *column) {
    static const uint64_t fold[WORDS] = FOLD;
    UNROLLED_FOR (int k = WORDS - 1; k >= 0; k--) {
        vec high = column[WORDS + k] ^ PICK(column[WORDS + k - 1], 1, ZERO, 0);
        UNROLLED_FOR (int i = 0; i < WORDS - 1; i++) {
            if (fold[i])
                column[k + i] ^= CLMUL(high, 0, ZERO + fold[i], 0);
        }
    }
}

INLINE void fold_by_shifting(vec *column) {
    static const int taps[] = FOLD_TAPS;
    /* Two words go at once if they cannot land on themselves. */
    const int step = taps[0] / 64 + 2 < WORDS ? 2 : 1;
    UNROLLED_FOR (int top = WORDS; top > 0; top -= step) {
        const int k = top < step ? 0 : top - step;
        vec high = top - k == 2 ? merged(column, WORDS + k) : merged_word(column, WORDS + k);
        vec sum[WORDS];
        clear(sum, WORDS);
        UNROLLED_FOR (size_t i = 0; i < sizeof taps / sizeof *taps; i++) {
            sum[taps[i] / 64] ^= high << taps[i] % 64;
            if (taps[i] % 64)
                sum[taps[i] / 64 + 1] ^= high >> (64 - taps[i] % 64);
        }
        UNROLLED_FOR (int i = 0; i < WORDS; i++) {
            column[k + i] ^= sum[i];
        }
    }
}

INLINE void reduce_by(vec *r, vec *column, reduction kind) {
    if (kind == MULTIPLY_AND_ADD)
        fold_by_multiplying(column);
    else
        fold_by_shifting(column);
    UNROLLED_FOR (int i = 0; i < BLOCKS; i++) {
        r[i] = merged(column, 2 * i);
    }
}

#define FASTER_REDUCTION (CARRYLESS ? REDUCTION : SHIFT_AND_ADD)

INLINE void reduce(vec *r, vec *column) {
    reduce_by(r, column, FASTER_REDUCTION);
}

INLINE void accumulate(vec *column, const vec *a, const vec *b) {
    vec operand[2 * BLOCKS];
    UNROLLED_FOR (int i = 0; i < BLOCKS; i++) {
        operand[2 * i] = PICK(a[i], 0, b[i], 0);
        operand[2 * i + 1] = PICK(a[i], 1, b[i], 1);
    }
    karatsuba(column, operand, WORDS, PART);
}

INLINE void square_by(vec *a, reduction kind) {
    vec column[COLUMNS];
    UNROLLED_FOR (int i = 0; i < WORDS; i++) {
        column[2 * i] = i % 2 ? CLSQUARE(a[i / 2], 1) : CLSQUARE(a[i / 2], 0);
        column[2 * i + 1] = ZERO;
    }
    reduce_by(a, column, kind);
}

INLINE void square_in_place(vec *a) {
    square_by(a, FASTER_REDUCTION);
}

OUTLINE void canonical(kln_fe *r, const kln_fe *a) {
    static const int taps[] = TAPS;
    uint64_t word[2 * BLOCKS + 1];
    UNROLLED_FOR (int i = 0; i <= 2 * BLOCKS; i++) {
        word[i] = i < WORDS ? a->word[i] : 0;
    }
    /* A real field takes one round: its excess is in one word, and lands below x^m. */
    for (int top = 64 * WORDS, low; top > DEGREE; top = low) {
        low = (top - 1) / 64 * 64;
        low = low > DEGREE ? low : DEGREE;
        low = low > top - (DEGREE - taps[0]) ? low : top - (DEGREE - taps[0]);
        uint64_t excess = word[low / 64] >> low % 64;
        word[low / 64] ^= excess << low % 64;
        UNROLLED_FOR (size_t i = 0; i < sizeof taps / sizeof *taps; i++) {
            const int place = low - DEGREE + taps[i];
            word[place / 64] ^= excess << place % 64;
            word[place / 64 + 1] ^= excess >> 1 >> (63 - place % 64);
        }
    }
    UNROLLED_FOR (int i = 0; i < BLOCKS; i++) {
        r->block[i] = (kln_block){word[2 * i], word[2 * i + 1]};
    }
}
