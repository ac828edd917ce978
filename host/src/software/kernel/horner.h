/* The steps of Horner's rule over a regular expansion, on packed points of a Koblitz curve. */

/* x and then y, or x and then u = x^2 + y. The negative adds x to the second, in either form. */
typedef packed packed_affine[2];
typedef packed packed_projective[3];
enum { X = 0, Y = 1, U = 1, Z = 2 };

/* Squares `count` elements `times` times. Small ones share a loop, so that their chains overlap. */
INLINE void packed_squares(packed *r, packed *a, int count, unsigned times) {
    const int together = CARRYLESS && WORDS <= 6 ? count : 1;
    for (int first = 0; first < count; first += together) {
        packed value[3];
        UNROLLED_FOR (int e = 0; e < together; e++) {
            packed_copy(value[e], a[first + e]);
        }
        for (unsigned left = times; left; left--) {
            UNROLLED_FOR (int e = 0; e < together; e++) {
                square_in_place(value[e]);
            }
        }
        UNROLLED_FOR (int e = 0; e < together; e++) {
            packed_copy(r[first + e], value[e]);
        }
    }
}

OUTLINE void packed_affine_frobenius(packed_affine r, packed_affine p, unsigned times) {
    packed_squares(r, p, 2, times);
}

OUTLINE void packed_projective_frobenius(packed_projective p, unsigned times) {
    packed_squares(p, p, 3, times);
}

/* In each lane, the multiple of a point by an odd digit, in a pass over the whole row. */
OUTLINE void packed_select(packed_affine r, packed_affine row[KLN_LANES_ROW], int8_t low_digit,
                           int8_t high_digit) {
    wide_flags digits = spread(low_digit, high_digit), negative = digits >> 31;
    wide_flags left = (digits ^ negative) >> 1;
    packed_affine sum = {{ZERO}};
    UNROLLED_FOR (int entry = 0; entry < KLN_LANES_ROW; entry++) {
        vec mask = next_mask(&left);
        UNROLLED_FOR (int i = 0; i < BLOCKS; i++) {
            sum[X][i] ^= row[entry][X][i] & mask;
            sum[Y][i] ^= row[entry][Y][i] & mask;
        }
    }
    KLN_CONCEAL(negative, VECTOR_REGISTER);
    UNROLLED_FOR (int i = 0; i < BLOCKS; i++) {
        r[X][i] = sum[X][i];
        r[Y][i] = sum[Y][i] ^ (sum[X][i] & (vec)negative);
    }
}

/* p += q, by the complete law of complete.h. */
OUTLINE void packed_add_affine(const kln_coefficients *curve, packed_projective p,
                               packed_affine q) {
    packed t, xx, uu, sum, scaled;
    packed_mul(t, p[X], p[Z]);
    packed_mul(xx, p[X], q[X]);
    packed_mul(uu, p[U], q[U]);
    packed_scale(scaled, &curve->sqrt_b, p[Z]);
    packed_add(sum, q[U], q[X]);
    packed_add(p[U], p[U], t);
    packed_mul(p[Z], p[U], sum);
    packed_add(xx, xx, scaled);
    packed_square(p[X], xx);
    packed_square(scaled, scaled);
    packed_add(p[Z], p[Z], uu);
    if (curve->a.kind != KLN_ZERO) {
        packed_mul(t, t, q[X]);
        packed_scale(t, &curve->a, t);
        packed_add(uu, uu, t);
    }
    packed_mul(uu, uu, p[X]);
    packed_mul(scaled, scaled, p[Z]);
    packed_add(p[U], uu, scaled);
}

INLINE void pack_projective(packed_projective r, const kln_projective *low,
                            const kln_projective *high) {
    load(r[X], &low->x, &high->x);
    load(r[U], &low->u, &high->u);
    load(r[Z], &low->z, &high->z);
}

INLINE void unpack_projective(kln_projective *low, kln_projective *high, packed_projective p) {
    save(&low->x, &high->x, p[X]);
    save(&low->u, &high->u, p[U]);
    save(&low->z, &high->z, p[Z]);
}

static void horner_in_two_streams(const kln_coefficients *curve, kln_projective sums[2],
                                  const kln_affine *row, const int8_t *low, const int8_t *high,
                                  size_t count) {
    packed_affine table[KLN_LANES_ROW], term;
    packed_projective sum[2 / LANES];
    for (int i = 0; i < KLN_LANES_ROW; i++) {
        load(table[i][X], &row[i].x, &row[i].x);
        load(table[i][U], &row[i].u, &row[i].u);
    }
    for (int s = 0; s < 2 / LANES; s++)
        pack_projective(sum[s], &sums[s], &sums[1]);
    while (count--) {
        for (int s = 0; s < 2 / LANES; s++) {
            packed_projective_frobenius(sum[s], KLN_LANES_SQUARINGS);
            packed_select(term, table, s ? high[count] : low[count], high[count]);
            packed_add_affine(curve, sum[s], term);
        }
    }
    for (int s = 0; s < 2 / LANES; s++)
        unpack_projective(&sums[s], &sums[1], sum[s]);
}
