#include "software/point.h"

#include "software/methods.h"

/* Ties the record to the coordinates, so that a point that was edited is checked again. */
static uint32_t fingerprint(const kln_point *p) {
    uint32_t sum = 0;
    for (size_t i = 0; i < KLN_POINT_WORDS; i++)
        sum = (sum + p->x[i]) * 0x9e3779b1 + p->y[i];
    return sum | 1;
}

void kln_vouch_for(const kln_curve *curve, kln_point *p) {
    if (curve->family == KLN_FAMILY_KOBLITZ4)
        p->checked = fingerprint(p);
}

/* A point has odd order if it can be halved as often as the cofactor has factors of 2. */
static bool in_subgroup(const kln_context *c, const kln_affine *p) {
    if (kln_fe_zero_mask(c, &p->x) ||
        kln_fe_trace(c, &p->x) != kln_fe_trace(c, &c->group->coefficients.a.value))
        return false;
    if (c->curve->cofactor == 2)
        return true;
    if (c->curve->cofactor == 4) {
        /* The halves have x^2 = y + lambda*x + x, where lambda^2 + lambda = x + a. Here Tr(x) = 0,
         * so Tr(y) = Tr(u). */
        kln_fe t;
        kln_fe_add(c, &t, &p->x, &c->group->coefficients.a.value);
        kln_fe_solve(c, &t, &t, KLN_PUBLIC);
        kln_fe_mul(c, &t, &t, &p->x);
        kln_fe_add(c, &t, &t, &p->u);
        return !kln_fe_trace(c, &t);
    }
    return kln_order_divides(c, p, c->curve->order, c->curve->order_bytes);
}

kln_status kln_affine_load(const kln_context *c, kln_affine *r, const kln_point *p) {
    if (!kln_fits_field(c->curve, p->x) || !kln_fits_field(c->curve, p->y))
        return KLN_ERR_RANGE;
    const kln_coefficients *curve = &c->group->coefficients;
    kln_fe y, xx, left, right;
    kln_fe_load(c, &r->x, p->x);
    kln_fe_load(c, &y, p->y);
    kln_fe_square(c, &xx, &r->x);
    kln_fe_add(c, &r->u, &xx, &y);

    kln_fe_add(c, &left, &y, &r->x);
    kln_fe_add(c, &right, &r->x, &curve->a.value);
    c->kernel->mul2(&left, &left, &y, &right, &right, &xx);
    kln_fe_add(c, &left, &left, &right);
    kln_fe_add(c, &left, &left, &curve->b.value);
    if (!kln_fe_zero_mask(c, &left))
        return KLN_ERR_OFF_CURVE;
    bool known = p == &c->curve->generator ||
                 (c->curve->family == KLN_FAMILY_KOBLITZ4 && p->checked == fingerprint(p));
    return known || in_subgroup(c, r) ? KLN_OK : KLN_ERR_SUBGROUP;
}

/* z = y/x is a root of z^2 + z = x + a + b/x^2. */
kln_status kln_affine_decompress(const kln_context *c, kln_affine *r, const kln_point *x_and_bit) {
    if (!kln_fits_field(c->curve, x_and_bit->x))
        return KLN_ERR_RANGE;
    kln_fe z;
    kln_fe_load(c, &r->x, x_and_bit->x);
    if (kln_fe_zero_mask(c, &r->x))
        return KLN_ERR_SUBGROUP;
    kln_fe_invert(c, &z, &r->x, KLN_PUBLIC);
    kln_fe_square(c, &z, &z);
    kln_fe_mul(c, &z, &z, &c->group->coefficients.b.value);
    kln_fe_add(c, &z, &z, &c->group->coefficients.a.value);
    kln_fe_add(c, &z, &z, &r->x);
    if (kln_fe_trace(c, &z))
        return KLN_ERR_OFF_CURVE;
    kln_fe_solve(c, &z, &z, KLN_PUBLIC);
    z.word[0] ^= kln_fe_low_bit(c, &z) ^ x_and_bit->y[0];
    kln_fe_add(c, &z, &z, &r->x);
    kln_fe_mul(c, &r->u, &z, &r->x);
    return in_subgroup(c, r) ? KLN_OK : KLN_ERR_SUBGROUP;
}

unsigned kln_compression_bit(const kln_context *c, const kln_point *p) {
    kln_fe x, y;
    kln_fe_load(c, &x, p->x);
    kln_fe_load(c, &y, p->y);
    kln_fe_invert(c, &x, &x, KLN_SECRET);
    kln_fe_mul(c, &y, &y, &x);
    return kln_fe_low_bit(c, &y);
}

void kln_affine_store(const kln_context *c, kln_point *out, const kln_affine *p) {
    kln_fe y;
    kln_fe_square(c, &y, &p->x);
    kln_fe_add(c, &y, &y, &p->u);
    kln_fe_store(c, out->x, &p->x);
    kln_fe_store(c, out->y, &y);
    kln_vouch_for(c->curve, out);
}

void kln_projective_store_with(const kln_context *c, kln_point *out, const kln_projective *p,
                               const kln_fe *inverse) {
    kln_affine affine;
    kln_fe squared;
    kln_fe_square(c, &squared, inverse);
    c->kernel->mul2(&affine.x, &p->x, inverse, &affine.u, &p->u, &squared);
    kln_affine_store(c, out, &affine);
    out->infinity = kln_fe_zero_mask(c, &p->z) & 1;
}

void kln_projective_store(const kln_context *c, kln_point *out, const kln_projective *p,
                          kln_secrecy secrecy) {
    kln_fe inverse;
    kln_fe_invert(c, &inverse, &p->z, secrecy);
    kln_projective_store_with(c, out, p, &inverse);
}

void kln_projective_set(kln_projective *r, const kln_affine *p) {
    kln_fe_copy(&r->x, &p->x);
    kln_fe_copy(&r->z, &kln_fe_one);
    kln_fe_copy(&r->u, &p->u);
}

void kln_projective_set_neutral(kln_projective *r) {
    kln_fe_copy(&r->x, &kln_fe_one);
    kln_fe_copy(&r->z, &kln_fe_zero);
    kln_fe_copy(&r->u, &kln_fe_one);
}

void kln_projective_negate(const kln_context *c, kln_projective *p) {
    kln_fe t;
    kln_fe_mul(c, &t, &p->x, &p->z);
    kln_fe_add(c, &p->u, &p->u, &t);
}

/* Montgomery's trick. The divisor is Z, or XZ for x = X^2 / XZ and lambda = U / XZ. Until a point
 * is finished, r->u holds its divisor and r->x the product of the divisors up to it. */
void kln_normalize(const kln_context *c, kln_affine *r, const kln_projective *p, size_t count,
                   bool lambda) {
    for (size_t i = 0; i < count; i++) {
        if (lambda)
            kln_fe_mul(c, &r[i].u, &p[i].x, &p[i].z);
        else
            kln_fe_copy(&r[i].u, &p[i].z);
        kln_fe_mul(c, &r[i].x, &r[i].u, i ? &r[i - 1].x : &kln_fe_one);
    }
    kln_fe rest, inverse, squared;
    kln_fe_invert(c, &rest, &r[count - 1].x, KLN_PUBLIC);
    for (size_t i = count; i--;) {
        c->kernel->mul2(&inverse, &rest, i ? &r[i - 1].x : &kln_fe_one, &rest, &rest, &r[i].u);
        kln_fe_square(c, &squared, lambda ? &p[i].x : &inverse);
        c->kernel->mul2(&r[i].x, lambda ? &squared : &p[i].x, &inverse, &r[i].u, &p[i].u,
                        lambda ? &inverse : &squared);
    }
}
