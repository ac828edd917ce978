/* The Montgomery ladder. It starts from the neutral element and takes every bit of the scalar's
 * bytes, so that no scalar is special and none needs reducing. */
#include "software/methods.h"

enum { X0, Z0, X1, Z1 };

static void start(kln_fe state[4], const kln_fe *x) {
    kln_fe_copy(&state[X0], &kln_fe_one);
    kln_fe_copy(&state[Z0], &kln_fe_zero);
    kln_fe_copy(&state[X1], x);
    kln_fe_copy(&state[Z1], &kln_fe_one);
}

static void climb(const kln_context *c, kln_fe state[4], const kln_affine *p, const uint8_t *k,
                  size_t k_len) {
    start(state, &p->x);
    c->kernel->ladder(&c->group->coefficients, state, &p->x, k, k_len);
}

bool kln_order_divides(const kln_context *c, const kln_affine *p, const uint8_t *k, size_t k_len) {
    kln_fe state[4];
    climb(c, state, p, k, k_len);
    return kln_fe_zero_mask(c, &state[Z0]);
}

/* Lopez and Dahab's recovery of y, without its division:
 *
 *   Z = x Z0 Z1,  X = x X0 Z1,  W = (X0 + x Z0)(X1 + x Z1) + u Z0 Z1
 *   U = (xZ + X) W + u Z^2 + (xZ + X)^2
 *
 * A neutral kP comes out right by itself. For kP = -P all is zero, and a mask puts -P in. */
static void recover(const kln_context *c, kln_projective *r, const kln_fe state[4],
                    const kln_affine *p) {
    const kln_kernel *kernel = c->kernel;
    kln_fe xz0, xz1, w, t, sum;
    kernel->mul2(&xz0, &p->x, &state[Z0], &xz1, &p->x, &state[Z1]);
    kernel->mul2(&r->z, &xz1, &state[Z0], &r->x, &xz1, &state[X0]);
    kln_fe_add(c, &xz0, &xz0, &state[X0]);
    kln_fe_add(c, &xz1, &xz1, &state[X1]);
    kernel->mul2(&w, &xz0, &xz1, &t, &state[Z0], &state[Z1]);
    kernel->mul2(&t, &t, &p->u, &sum, &p->x, &r->z);
    kln_fe_add(c, &sum, &sum, &r->x);
    kln_fe_add(c, &w, &w, &t);
    kln_fe_add(c, &w, &w, &sum);
    kln_fe_square(c, &t, &r->z);
    kernel->mul2(&w, &w, &sum, &t, &t, &p->u);
    kln_fe_add(c, &r->u, &w, &t);

    uint64_t negative = kln_fe_zero_mask(c, &state[Z1]);
    kln_fe_add_if(c, negative, &r->x, &p->x);
    kln_fe_add_if(c, negative, &r->z, &kln_fe_one);
    kln_fe_add_if(c, negative, &r->u, &p->u);
    kln_fe_add_if(c, negative, &r->u, &p->x);
}

void kln_ladder(const kln_context *c, kln_projective *r, const kln_product *product,
                kln_options options) {
    (void)options;
    kln_fe state[4];
    climb(c, state, &product->p, product->k, c->curve->field_bytes);
    recover(c, r, state, &product->p);
}

#if KLN_FULL

void kln_ladders_in_lanes(const kln_context *c, kln_projective *points,
                          uint8_t (*k)[KLN_MAX_FIELD_BYTES], size_t count) {
    for (size_t i = 0; i < count; i += 2) {
        size_t width = c->curve->field_bytes, lanes = i + 1 < count ? 2 : 1;
        kln_affine p[2];
        kln_fe states[2][4];
        for (size_t lane = 0; lane < lanes; lane++) {
            p[lane] = (kln_affine){points[i + lane].x, points[i + lane].u};
            start(states[lane], &p[lane].x);
        }
        if (lanes == 2)
            c->kernel->ladder_pair(&c->group->coefficients, states, k[i], k[i + 1], width);
        else
            climb(c, states[0], &p[0], k[i], width);
        for (size_t lane = 0; lane < lanes; lane++)
            recover(c, &points[i + lane], states[lane], &p[lane]);
    }
}

#endif
