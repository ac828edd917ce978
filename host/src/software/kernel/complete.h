/* Addition in the twisted mu4-normal form. With T = XZ:
 *
 *   X' = (X1 X2 + sqrt(b) Z1 Z2)^2
 *   Z' = U1 U2 + (U1 + T1)(U2 + T2)
 *   U' = X'(U1 U2 + a T1 T2) + b (Z1 Z2)^2 Z'
 *
 * It fails only if the two points differ by the point of order 2.
 */

/* From xx = X1 X2 and zz = Z1 Z2. */
OUTLINE void finish_sum(const kln_coefficients *curve, kln_projective *r, kln_fe *xx,
                        const kln_fe *zz, const kln_fe *u1, const kln_fe *t1, const kln_fe *u2,
                        const kln_fe *t2) {
    kln_fe scaled, tt, v1, v2, uu, vv, bzz;
    bool needs_tt = curve->a.kind != KLN_ZERO;
    add(&v1, u1, t1);
    add(&v2, u2, t2);
    if (curve->b.kind != KLN_ONE) {
        mul2(&scaled, zz, &curve->sqrt_b.value, &tt, t1, t2);
        zz = &scaled;
    } else if (needs_tt) {
        mul(&tt, t1, t2);
    }
    add(xx, xx, zz);
    square2(&r->x, xx, &bzz, zz, 1);
    mul2(&uu, u1, u2, &vv, &v1, &v2);
    add(&r->z, &uu, &vv);
    if (needs_tt)
        add_scaled(&uu, &curve->a, &tt);
    dot(&r->u, &r->x, &uu, &bzz, &r->z);
}

static void add_points(const kln_coefficients *curve, kln_projective *r, const kln_projective *p,
                       const kln_projective *q) {
    kln_fe t1, t2, xx, zz;
    mul2(&t1, &p->x, &p->z, &t2, &q->x, &q->z);
    mul2(&xx, &p->x, &q->x, &zz, &p->z, &q->z);
    finish_sum(curve, r, &xx, &zz, &p->u, &t1, &q->u, &t2);
}

static void add_affine(const kln_coefficients *curve, kln_projective *r, const kln_projective *p,
                       const kln_affine *q) {
    kln_fe t1, xx;
    mul2(&t1, &p->x, &p->z, &xx, &p->x, &q->x);
    finish_sum(curve, r, &xx, &p->z, &p->u, &t1, &q->u, &q->x);
}
