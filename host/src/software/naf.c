/* Double-and-add over the width-4 NAF, for public scalars on the random curves. */
#include "software/methods.h"

#if KLN_FULL

enum { WIDTH = 4, ROW = 1 << (WIDTH - 2), MAX_DIGITS = 8 * KLN_MAX_FIELD_BYTES + 1 };

static unsigned bit_of(const uint8_t *k, size_t k_len, size_t i) {
    return i < 8 * k_len ? k[k_len - 1 - i / 8] >> i % 8 & 1 : 0;
}

static void recode(int8_t *digits, const uint8_t *k, size_t k_len) {
    int window = 0;
    for (size_t i = 0; i < WIDTH; i++)
        window |= bit_of(k, k_len, i) << i;
    for (size_t i = 0; i <= 8 * k_len; i++) {
        int digit = window % 2 == 0             ? 0
                    : window < 1 << (WIDTH - 1) ? window
                                                : window - (1 << WIDTH);
        digits[i] = (int8_t)digit;
        window = (window - digit) / 2 + (int)(bit_of(k, k_len, i + WIDTH) << (WIDTH - 1));
    }
}

/* P, 3P, 5P and 7P, with y in place of u. */
static void odd_multiples(const kln_context *c, kln_affine *row, const kln_affine *p) {
    kln_projective multiples[ROW], twice;
    kln_projective_set(&multiples[0], p);
    kln_projective_add_affine(c, &twice, &multiples[0], p);
    for (size_t i = 1; i < ROW; i++)
        kln_projective_add(c, &multiples[i], &multiples[i - 1], &twice);
    kln_normalize(c, row, multiples, ROW, false);
    for (size_t i = 0; i < ROW; i++) {
        kln_fe xx;
        kln_fe_square(c, &xx, &row[i].x);
        kln_fe_add(c, &row[i].u, &row[i].u, &xx);
    }
}

static void sum_by_ladder(const kln_context *c, kln_projective *r, const kln_product *products,
                          size_t count, kln_options options) {
    kln_projective_set_neutral(r);
    for (size_t j = 0; j < count; j++) {
        kln_projective term;
        kln_ladder(c, &term, &products[j], options);
        kln_projective_add(c, r, r, &term);
    }
}

void kln_naf(const kln_context *c, kln_projective *r, const kln_product *products, size_t count,
             kln_options options) {
    const kln_coefficients *curve = &c->group->coefficients;
    int8_t digits[2][MAX_DIGITS];
    kln_affine rows[2][ROW];
    for (size_t j = 0; j < count; j++) {
        recode(digits[j], products[j].k, c->curve->field_bytes);
        odd_multiples(c, rows[j], &products[j].p);
    }

    kln_lopez_dahab sum = {0};
    bool started = false;
    for (size_t i = 8u * c->curve->field_bytes + 1; i--;) {
        if (started)
            c->kernel->double_vartime(curve, &sum, options.kim_kim);
        for (size_t j = 0; j < count; j++) {
            int digit = digits[j][i];
            if (!digit)
                continue;
            kln_affine term = rows[j][(digit < 0 ? -digit : digit) / 2];
            kln_affine_negate_if(c, -(uint64_t)(digit < 0), &term);
            if (started)
                c->kernel->add_vartime(curve, &sum, &term, options.kim_kim);
            else
                sum = (kln_lopez_dahab){term.x, term.u, kln_fe_one, kln_fe_one};
            started = true;
        }
    }

    /* Either the result is neutral, or an addition met a case that its formula lacks. */
    if (kln_fe_zero_mask(c, &sum.z)) {
        sum_by_ladder(c, r, products, count, options);
        return;
    }
    r->x = sum.x;
    r->z = sum.z;
    kln_fe_square(c, &r->u, &sum.x);
    kln_fe_add(c, &r->u, &r->u, &sum.y);
}

#endif
