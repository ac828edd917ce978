/* The Lopez-Dahab Montgomery ladder, with Bluhm and Gueron's shorter doubling and lazy reduction.
 */

INLINE void swap_if(uint64_t mask, kln_fe *a, kln_fe *b) {
    UNROLLED_FOR (int i = 0; i < BLOCKS; i++) {
        kln_block difference = (a->block[i] ^ b->block[i]) & mask;
        a->block[i] ^= difference;
        b->block[i] ^= difference;
    }
}

/* (X0, Z0) is doubled, and (X1, Z1) becomes the sum. */
INLINE void ladder_step(const kln_constant *sqrt_b, kln_fe *x0, kln_fe *z0, kln_fe *x1, kln_fe *z1,
                        const kln_fe *x) {
    kln_fe left, right, xx, zz, sum;
    hot_mul2(&left, x0, z1, &right, x1, z0);
    hot_square2(&xx, x0, &zz, z0, 1);
    if (LANES == 1 && sqrt_b->kind == KLN_ONE)
        mul(z0, &xx, &zz);
    else
        hot_mul2(z0, &xx, &zz, &zz, &sqrt_b->value, &zz);
    add(&xx, &xx, &zz);
    add(&sum, &left, &right);
    hot_square2(z1, &sum, x0, &xx, 1);
    hot_dot(x1, &left, &right, x, z1);
}

static void ladder(const kln_coefficients *curve, kln_fe state[4], const kln_fe *x,
                   const uint8_t *k, size_t k_len) {
    unsigned swapped = 0;
    for (size_t i = 0;; i++) {
        unsigned bit = i < 8 * k_len ? k[i / 8] >> (7 - i % 8) & 1 : 0;
        uint64_t mask = kln_mask(bit ^ swapped);
        swap_if(mask, &state[0], &state[2]);
        swap_if(mask, &state[1], &state[3]);
        swapped = bit;
        if (i == 8 * k_len)
            return;
        ladder_step(&curve->sqrt_b, &state[0], &state[1], &state[2], &state[3], x);
    }
}
