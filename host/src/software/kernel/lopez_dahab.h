/* Doubling and mixed addition for public scalars, in the fused products of Negre and Robert. */

#if !CARRYLESS

#include "software/kernel/comb.h"

OUTLINE void tabulate(comb_table *table, const kln_fe *a) {
    comb_prepare(table, a->word, WORDS);
}

OUTLINE void sweep(kln_fe *r, const comb_table *a, const kln_fe *b, const comb_table *c,
                   const kln_fe *d) {
    uint64_t product[2 * WORDS];
    vec column[COLUMNS];
    comb_sweep(product, a, b->word, c, d->word, WORDS);
    UNROLLED_FOR (int i = 0; i < WORDS; i++) {
        column[2 * i] = (vec){product[2 * i], product[2 * i + 1]};
        column[2 * i + 1] = ZERO;
    }
    reduce(r->block, column);
}

/* ab and ac. */
OUTLINE void public_fork(kln_fe *r, kln_fe *s, const kln_fe *a, const kln_fe *b, const kln_fe *c) {
    comb_table table;
    tabulate(&table, a);
    sweep(r, &table, b, NULL, b);
    if (s)
        sweep(s, &table, c, NULL, c);
}

OUTLINE void public_dot(kln_fe *r, const kln_fe *a, const kln_fe *b, const kln_fe *c,
                        const kln_fe *d) {
    comb_table first, second;
    tabulate(&first, a);
    tabulate(&second, c);
    sweep(r, &first, b, &second, d);
}

#define public_mul(r, a, b) public_fork(r, NULL, a, b, NULL)
#define public_mul2(r, a, b, s, c, d) (public_mul(r, a, b), public_mul(s, c, d))

#else

#define public_fork(r, s, a, b, c) hot_mul2(r, a, b, s, a, c)
#define public_dot hot_dot
#define public_mul mul
#define public_mul2 mul2

#endif

/* Z' = X^2 Z^2 and X' = (X^2 + sqrt(b) Z^2)^2. Then
 *   Lopez-Dahab:  Y' = bZ^4 Z' + X'(aZ' + Y^2 + bZ^4)
 *   Kim-Kim:      Y' = Y^2 (Y^2 + X' + Z') + (a^2 + b) Z'^2 + (a + 1) X'Z' */
static void double_vartime(const kln_coefficients *curve, kln_lopez_dahab *p, bool kim_kim) {
    kln_fe xx, yy, x, z, scaled, squared, left, right;
    if (!kim_kim)
        square(&p->zz, &p->z, 1);
    hot_square2(&xx, &p->x, &yy, &p->y, 1);
    public_fork(&z, &scaled, &p->zz, &xx, &curve->sqrt_b.value);
    add(&xx, &xx, &scaled);
    copy(&p->z, &z);
    if (kim_kim)
        copy(&scaled, &z);
    hot_square2(&x, &xx, &squared, &scaled, 1);
    copy(&p->x, &x);
    if (kim_kim) {
        copy(&p->zz, &squared);
        add(&left, &yy, &z);
        add(&left, &left, &x);
        copy(&x, &yy);
        copy(&right, &curve->a_squared_plus_b.value);
    } else {
        add(&left, &yy, &squared);
        add_scaled(&left, &curve->a, &p->z);
        copy(&right, &z);
    }
    public_dot(&p->y, &x, &left, &squared, &right);
    if (kim_kim && curve->a_plus_one.kind != KLN_ZERO) {
        kln_fe xz;
        public_mul(&xz, &p->x, &p->z);
        add_scaled(&p->y, &curve->a_plus_one, &xz);
    }
}

/* With A = Y + y Z^2, B = X + xZ, C = BZ and D = AC + C^2:
 *   Z' = C^2,  X' = A^2 + C B^2 + D + (a + 1) Z',  Y' = (X' + xZ') D + (x + y) Z'^2
 * Here q->u holds y. */
static void add_vartime(const kln_coefficients *curve, kln_lopez_dahab *p, const kln_affine *q,
                        bool kim_kim) {
    kln_fe a, b, c, d, aa, bb, sum;
    if (!kim_kim)
        square(&p->zz, &p->z, 1);
    public_mul2(&a, &q->u, &p->zz, &b, &q->x, &p->z);
    add(&a, &a, &p->y);
    add(&b, &b, &p->x);
    public_mul(&c, &b, &p->z);
    square2(&aa, &a, &bb, &b, 1);
    public_fork(&d, &p->x, &c, &a, &bb);
    square(&p->z, &c, 1);
    add(&d, &d, &p->z);
    add(&p->x, &p->x, &aa);
    add(&p->x, &p->x, &d);
    add_scaled(&p->x, &curve->a_plus_one, &p->z);
    public_mul(&b, &q->x, &p->z);
    square(&p->zz, &p->z, 1);
    add(&b, &b, &p->x);
    add(&sum, &q->x, &q->u);
    public_dot(&p->y, &b, &d, &sum, &p->zz);
}
