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
    clear(column, COLUMNS);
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
    clear(column, COLUMNS);
    for (int term = 0; term < 2; term++, a = c, b = d)
        accumulate_lanes(column, a, b, a, b);
    reduce(result, column);
    save(r, r, result);
}

#endif

/* In the hottest formulas, two-lane operations on a small field are expanded in place: a trip
 * through memory between them would add a third to their latency. */
#if LANES == 2 && WORDS <= 6
#define hot_mul2 mul_lanes
#define hot_square2 square_lanes
#define hot_mul(r, a, b) mul_lanes(r, a, b, r, a, b)
#define hot_square(r, a, times) square_lanes(r, a, r, a, times)
#else
#define hot_mul2 mul2
#define hot_square2 square2
#define hot_mul mul
#define hot_square square
#endif

/* ab + cd. */
INLINE void hot_dot(kln_fe *r, const kln_fe *a, const kln_fe *b, const kln_fe *c, const kln_fe *d) {
#if LANES == 2
    kln_fe first, second;
    hot_mul2(&first, a, b, &second, c, d);
    add(r, &first, &second);
#else
    dot(r, a, b, c, d);
#endif
}

/* Three elements in one loop, so that their chains overlap. */
static inline void frobenius(kln_projective *r, const kln_projective *p, unsigned times) {
#if LANES == 2 && WORDS <= 6
    vec both[BLOCKS], third[BLOCKS];
    load(both, &p->x, &p->z);
    load(third, &p->u, &p->u);
    for (; times; times--) {
        square_in_place(both);
        square_in_place(third);
    }
    save(&r->x, &r->z, both);
    save(&r->u, &r->u, third);
#else
    square2(&r->x, &p->x, &r->z, &p->z, times);
    square(&r->u, &p->u, times);
#endif
}

/* r += constant * a. */
INLINE void add_scaled(kln_fe *r, const kln_constant *constant, const kln_fe *a) {
    kln_fe product;
    if (constant->kind == KLN_GENERAL) {
#ifdef QUADRATIC
        scale_in_subfield(&product, constant, a);
#else
        mul(&product, &constant->value, a);
#endif
        add(r, r, &product);
    } else if (constant->kind == KLN_ONE) {
        add(r, r, a);
    }
}
