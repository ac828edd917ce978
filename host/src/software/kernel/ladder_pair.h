/* The ladder of ladder.h for two requests, one in each lane. */

INLINE void packed_swap_if(vec mask, vec *a, vec *b) {
    UNROLLED_FOR (int i = 0; i < BLOCKS; i++) {
        vec difference = (a[i] ^ b[i]) & mask;
        a[i] ^= difference;
        b[i] ^= difference;
    }
}

INLINE void packed_ladder_step(const kln_constant *sqrt_b, vec *x0, vec *z0, vec *x1, vec *z1,
                               const vec *x) {
    packed left, right, xx, zz;
    packed_square(zz, z0);
    packed_mul(left, x0, z1);
    packed_mul(right, x1, z0);
    packed_square(xx, x0);
    packed_scale(x0, sqrt_b, zz);
    packed_add(z1, left, right);
    packed_square(z1, z1);
    packed_mul(x1, left, right);
    packed_mul(z0, xx, zz);
    packed_add(x0, x0, xx);
    packed_mul(left, x, z1);
    packed_square(x0, x0);
    packed_add(x1, x1, left);
}

static void ladder_pair(const kln_coefficients *curve, kln_fe states[2][4], const uint8_t *k0,
                        const uint8_t *k1, size_t k_len) {
    packed state[4], x;
    for (int i = 0; i < 4; i++)
        load(state[i], &states[0][i], &states[1][i]);
    packed_copy(x, state[2]);
    vec swapped = ZERO;
    for (size_t i = 0;; i++) {
        vec bits = ZERO;
        if (i < 8 * k_len)
            bits = (vec) - (spread(k0[i / 8], k1[i / 8]) >> (int)(7 - i % 8) & 1);
        KLN_CONCEAL(bits, VECTOR_REGISTER);
        packed_swap_if(bits ^ swapped, state[0], state[2]);
        packed_swap_if(bits ^ swapped, state[1], state[3]);
        swapped = bits;
        if (i == 8 * k_len)
            break;
        packed_ladder_step(&curve->sqrt_b, state[0], state[1], state[2], state[3], x);
    }
    for (int i = 0; i < 4; i++)
        save(&states[0][i], &states[1][i], state[i]);
}
