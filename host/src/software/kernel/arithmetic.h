/* The operations that formulas are written in, from a field's accumulate, reduce and
 * square_in_place. mul2 and square2 do two independent jobs, at once where there are two lanes. */

INLINE void add(kln_fe *r, const kln_fe *a, const kln_fe *b) {
    UNROLLED_FOR (int i = 0; i < BLOCKS; i++) {
        r->block[i] = a->block[i] ^ b->block[i];
    }
}

INLINE void copy(kln_fe *r, const kln_fe *a) {
    UNROLLED_FOR (int i = 0; i < BLOCKS; i++) {
        r->block[i] = a->block[i];
    }
}

INLINE void clear_columns(vec *column) {
    UNROLLED_FOR (int i = 0; i < COLUMNS; i++) {
        column[i] = ZERO;
    }
}

INLINE void accumulate_lanes(vec *column, const kln_fe *a, const kln_fe *b, const kln_fe *c,
                             const kln_fe *d) {
    vec left[BLOCKS], right[BLOCKS];
    load(left, a, c);
    load(right, b, d);
    accumulate(column, left, right);
}

INLINE void mul_lanes(kln_fe *r, const kln_fe *a, const kln_fe *b, kln_fe *s, const kln_fe *c,
                      const kln_fe *d) {
    vec column[COLUMNS], result[BLOCKS];
    clear_columns(column);
    accumulate_lanes(column, a, b, c, d);
    reduce(result, column);
    save(r, s, result);
}

INLINE void square_lanes(kln_fe *r, const kln_fe *a, kln_fe *s, const kln_fe *b, unsigned times) {
    vec value[BLOCKS];
    load(value, a, b);
    for (; times; times--)
        square_in_place(value);
    save(r, s, value);
}

#if LANES == 2

OUTLINE void mul2(kln_fe *r, const kln_fe *a, const kln_fe *b, kln_fe *s, const kln_fe *c,
                  const kln_fe *d) {
    mul_lanes(r, a, b, s, c, d);
}

OUTLINE void square2(kln_fe *r, const kln_fe *a, kln_fe *s, const kln_fe *b, unsigned times) {
    square_lanes(r, a, s, b, times);
}

static inline void mul(kln_fe *r, const kln_fe *a, const kln_fe *b) {
    mul2(r, a, b, r, a, b);
}

static inline void square(kln_fe *r, const kln_fe *a, unsigned times) {
    square2(r, a, r, a, times);
}

/* ab + cd. */
INLINE void dot(kln_fe *r, const kln_fe *a, const kln_fe *b, const kln_fe *c, const kln_fe *d) {
    kln_fe second;
    mul2(r, a, b, &second, c, d);
    add(r, r, &second);
}

#else

OUTLINE void mul(kln_fe *r, const kln_fe *a, const kln_fe *b) {
    mul_lanes(r, a, b, r, a, b);
}

OUTLINE void square(kln_fe *r, const kln_fe *a, unsigned times) {
    square_lanes(r, a, r, a, times);
}

static inline void mul2(kln_fe *r, const kln_fe *a, const kln_fe *b, kln_fe *s, const kln_fe *c,
                        const kln_fe *d) {
    mul(r, a, b);
    mul(s, c, d);
}

static inline void square2(kln_fe *r, const kln_fe *a, kln_fe *s, const kln_fe *b, unsigned times) {
    square(r, a, times);
    square(s, b, times);
}

/* ab + cd, with one merge and one reduction. */
OUTLINE void dot(kln_fe *r, const kln_fe *a, const kln_fe *b, const kln_fe *c, const kln_fe *d) {
    vec column[COLUMNS], result[BLOCKS];
    clear_columns(column);
    for (int term = 0; term < 2; term++, a = c, b = d)
        accumulate_lanes(column, a, b, a, b);
    reduce(result, column);
    save(r, r, result);
}

#endif

/* r += constant * a. */
OUTLINE void add_scaled(kln_fe *r, const kln_constant *constant, const kln_fe *a) {
    kln_fe product;
    if (constant->kind == KLN_GENERAL) {
        mul(&product, &constant->value, a);
        a = &product;
    }
    if (constant->kind != KLN_ZERO)
        add(r, r, a);
}
