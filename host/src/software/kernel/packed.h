/* Arithmetic on packed elements, which hold one field element in each lane and stay in that form.
 * The formulas that use them work on LANES independent points at once. */

typedef vec packed[BLOCKS];

INLINE void packed_add(vec *r, const vec *a, const vec *b) {
    UNROLLED_FOR (int i = 0; i < BLOCKS; i++) {
        r[i] = a[i] ^ b[i];
    }
}

INLINE void packed_copy(vec *r, const vec *a) {
    UNROLLED_FOR (int i = 0; i < BLOCKS; i++) {
        r[i] = a[i];
    }
}

OUTLINE void packed_mul(vec *r, const vec *a, const vec *b) {
    vec column[COLUMNS];
    clear(column, COLUMNS);
    accumulate(column, a, b);
    reduce(r, column);
}

OUTLINE void packed_square(vec *r, const vec *a) {
    packed value;
    packed_copy(value, a);
    square_in_place(value);
    packed_copy(r, value);
}

/* r = constant * a. */
INLINE void packed_scale(vec *r, const kln_constant *constant, const vec *a) {
    if (constant->kind == KLN_ONE) {
        packed_copy(r, a);
    } else {
        packed factor;
        load(factor, &constant->value, &constant->value);
        packed_mul(r, factor, a);
    }
}
