/* GF(4^149) = GF(2^149)[u] / (u^2 + u + 1), after Oliveira, Lopez and Rodriguez-Henriquez.
 *
 * Block i holds word i of both halves of a0 + a1*u, so one shift serves both. The halves are kept
 * modulo the redundant trinomial x^192 + x^19 + 1, a multiple of the field's polynomial f. The
 * generated header gives FACTOR, which is f, and RECIPROCAL, which is x^192 / f.
 */

/* Five columns each of a0*b0, a1*b1 and (a0 + a1)(b0 + b1), and a spare one. */
#define COLUMNS 18

/* From six words of both halves. */
INLINE void reduce_words(vec *r, const vec *word) {
    vec third = word[3] ^ word[5] >> 45;
    r[0] = word[0] ^ third ^ third << 19;
    r[1] = word[1] ^ word[4] ^ word[4] << 19 ^ word[3] >> 45;
    r[2] = word[2] ^ word[5] ^ word[5] << 19 ^ word[4] >> 45;
}

INLINE void reduce(vec *r, vec *column) {
    vec word[6] = {ZERO};
    UNROLLED_FOR (int k = 0; k < 5; k++) {
        vec plain = column[k] ^ column[6 + k], times_u = column[k] ^ column[12 + k];
        word[k] ^= PICK(plain, 0, times_u, 0);
        word[k + 1] = PICK(plain, 1, times_u, 1);
    }
    reduce_words(r, word);
}

INLINE void accumulate(vec *column, const vec *a, const vec *b) {
    vec operand[3][3];
    UNROLLED_FOR (int i = 0; i < 3; i++) {
        operand[0][i] = PICK(a[i], 0, b[i], 0);
        operand[1][i] = PICK(a[i], 1, b[i], 1);
        operand[2][i] = operand[0][i] ^ operand[1][i];
    }
    UNROLLED_FOR (int i = 0; i < 3; i++) {
        karatsuba(column + 6 * i, operand[i], 3, 3);
    }
}

/* (a0 + a1*u)^2 = (a0^2 + a1^2) + a1^2 * u. */
INLINE void square_in_place(vec *a) {
    vec word[6];
    UNROLLED_FOR (int i = 0; i < 3; i++) {
        vec times_u = CLSQUARE(a[i], 1), plain = CLSQUARE(a[i], 0) ^ times_u;
        word[2 * i] = PICK(plain, 0, times_u, 0);
        word[2 * i + 1] = PICK(plain, 1, times_u, 1);
    }
    reduce_words(a, word);
}

/* Times a constant of GF(4), as all of the curve's are. u(a0 + a1*u) = a1 + (a0 + a1)u. */
INLINE void scale_in_subfield(kln_fe *r, const kln_constant *constant, const kln_fe *a) {
    uint64_t plain = -constant->value.word[0], times_u = -constant->value.word[1];
    UNROLLED_FOR (int i = 0; i < 3; i++) {
        kln_block swapped = {a->block[i][1], a->block[i][0]};
        r->block[i] = (a->block[i] & (kln_block){plain, plain ^ times_u}) ^ (swapped & times_u);
    }
}

/* Word by word, the product of both halves of `a` with one word. */
INLINE void scale_halves(vec *low, vec *high, vec a, uint64_t factor) {
    vec first = CLMUL(a, 0, ZERO + factor, 0), second = CLMUL(a, 1, ZERO + factor, 0);
    *low ^= PICK(first, 0, second, 0);
    *high ^= PICK(first, 1, second, 1);
}

/* Multiply-and-add by the 69-term factor. Barrett's quotient clears all 43 excess bits at once. */
OUTLINE void canonical(kln_fe *r, const kln_fe *a) {
    static const uint64_t factor[3] = FACTOR;
    vec word[4] = {ZERO}, low = ZERO, high = ZERO;
    load(word, a, a);
    scale_halves(&low, &high, word[2] >> 21, RECIPROCAL);
    vec quotient = low >> 43 ^ high << 21;
    UNROLLED_FOR (int i = 0; i < 3; i++) {
        scale_halves(&word[i], &word[i + 1], quotient, factor[i]);
    }
    save(r, r, word);
}
