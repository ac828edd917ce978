/* Addition in the twisted mu4-normal form. With T = XZ:
 *
 *   X' = (X1 X2 + sqrt(b) Z1 Z2)^2
 *   Z' = U1 U2 + (U1 + T1)(U2 + T2)
 *   U' = X'(U1 U2 + a T1 T2) + b (Z1 Z2)^2 Z'
 *
 * It fails only if the two points differ by the point of order 2.
 */

/* tt = T1 T2, unless a = 0, and scaled = sqrt(b) zz. */
INLINE void curve_terms(const kln_coefficients *curve, kln_fe *tt, kln_fe *scaled, const kln_fe *t1,
                        const kln_fe *t2, const kln_fe *zz) {
#ifdef QUADRATIC
    hot_mul(tt, t1, t2);
    scale_in_subfield(scaled, &curve->sqrt_b, zz);
#else
    copy(scaled, zz);
    if (curve->b.kind != KLN_ONE)
        mul2(scaled, zz, &curve->sqrt_b.value, tt, t1, t2);
    else if (curve->a.kind != KLN_ZERO)
        mul(tt, t1, t2);
#endif
}

/* The sum of p and the point with these X2, U2 and T2, given zz = Z1 Z2. */
OUTLINE void finish_sum(const kln_coefficients *curve, kln_projective *r, const kln_projective *p,
                        const kln_fe *x2, const kln_fe *zz, const kln_fe *u2, const kln_fe *t2) {
    kln_fe t1, tt, xx, scaled, bzz, v1, v2, uu, vv;
    hot_mul2(&t1, &p->x, &p->z, &xx, &p->x, x2);
    add(&v1, &p->u, &t1);
    add(&v2, u2, t2);
    hot_mul2(&uu, &p->u, u2, &vv, &v1, &v2);
    curve_terms(curve, &tt, &scaled, &t1, t2, zz);
    add(&xx, &xx, &scaled);
    hot_square2(&xx, &xx, &bzz, &scaled, 1);
    add(&vv, &vv, &uu);
    add_scaled(&uu, &curve->a, &tt);
    hot_dot(&r->u, &xx, &uu, &bzz, &vv);
    copy(&r->x, &xx);
    copy(&r->z, &vv);
}

static void add_points(const kln_coefficients *curve, kln_projective *r, const kln_projective *p,
                       const kln_projective *q) {
    kln_fe t2, zz;
    mul2(&t2, &q->x, &q->z, &zz, &p->z, &q->z);
    finish_sum(curve, r, p, &q->x, &zz, &q->u, &t2);
}

static void add_affine(const kln_coefficients *curve, kln_projective *r, const kln_projective *p,
                       const kln_affine *q) {
    finish_sum(curve, r, p, &q->x, &p->z, &q->u, &q->x);
}
