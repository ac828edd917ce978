/* Mixed addition in lambda coordinates (Oliveira, Lopez, Aranha, Rodriguez-Henriquez), 8M + 2S:
 *
 *   A = L1 + lambda2 Z1,  B = (X1 + x2 Z1)^2
 *   X' = (A x2 Z1)(A X1),  L' = (A x2 Z1 + B)^2 + AB (L1 + Z1),  Z' = AB Z1
 */

static void add_lambda(kln_projective *p, const kln_affine *q) {
    kln_fe t, a, b, at, ax, ab, sum;
    kln_block any = {0};
    UNROLLED_FOR (int i = 0; i < BLOCKS; i++) {
        any |= p->z.block[i];
    }
    uint64_t neutral = kln_zero_mask(any[0] | any[1]);

    hot_mul2(&t, &q->x, &p->z, &a, &q->u, &p->z);
    add(&a, &a, &p->u);
    add(&b, &t, &p->x);
    hot_mul2(&at, &a, &t, &ax, &a, &p->x);
    hot_square(&b, &b, 1);
    hot_mul2(&ab, &a, &b, &ax, &at, &ax);
    add(&b, &b, &at);
    hot_square(&b, &b, 1);
    add(&sum, &p->u, &p->z);
    hot_mul2(&sum, &ab, &sum, &t, &ab, &p->z);

    /* The formulas take zeros to zeros, so q is simply added in. */
    UNROLLED_FOR (int i = 0; i < BLOCKS; i++) {
        p->x.block[i] = ax.block[i] ^ (q->x.block[i] & neutral);
        p->u.block[i] = sum.block[i] ^ b.block[i] ^ (q->u.block[i] & neutral);
        p->z.block[i] = t.block[i] ^ ((kln_block){i == 0, 0} & neutral);
    }
}
