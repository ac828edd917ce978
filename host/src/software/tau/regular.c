/* Constant-time multiplication on Koblitz curves, from a regular expansion: every digit is odd, so
 * every step is one linear pass and one addition.
 *
 * Over GF(2) each addition is complete. Over GF(4) they are in lambda coordinates, as long as the
 * two operands are too short, as elements of Z[tau], to be equal or opposite modulo n. The
 * `exposed` additions that remain are complete.
 */
#include "software/tau/tau.h"

#if KLN_FULL

#include "core/bytes.h"
#include "core/secret.h"

enum { BASE_ROW = KLN_SECRET_BASE_ROW, MAX_ROW = 32, MAX_DIGITS = UINT8_MAX };

typedef struct {
    int8_t digits[MAX_DIGITS];
    const kln_digit_set *set;
    unsigned length;
    unsigned squarings;    /* from one digit to the next */
    unsigned lambda_steps; /* the first additions, which are in lambda coordinates */
} expansion;

static void expand(const kln_context *c, expansion *e, const uint8_t *k, unsigned width) {
    const kln_tau_width *shape = &c->group->tau->widths[width];
    kln_recode_regular(c, e->digits, k, width);
    e->set = shape->digits;
    e->length = shape->length;
    e->squarings = (width - 1) * c->group->tau->log_q;
    e->lambda_steps = c->field->quadratic ? shape->length - shape->exposed : 0;
}

static uint64_t sign_of(int8_t digit) {
    return kln_mask((uint8_t)digit >> 7);
}

static size_t index_of(int8_t digit) {
    return (uint8_t)((uint8_t)digit ^ sign_of(digit)) / 2;
}

static void negate_if(const kln_context *c, uint64_t mask, kln_affine *p, bool lambda) {
    kln_fe_add_if(c, mask, &p->u, lambda ? &kln_fe_one : &p->x);
}

static void select_term(const kln_context *c, kln_affine *term, const kln_affine *row,
                        const expansion *e, unsigned i, bool lambda) {
    c->kernel->select_affine(term, row, e->set->count, index_of(e->digits[i]));
    negate_if(c, sign_of(e->digits[i]), term, lambda);
}

/* u = lambda * x. The neutral element, which was all zero, becomes (1, 0, 1). */
static void leave_lambda(const kln_context *c, kln_projective *p) {
    uint64_t neutral = kln_fe_zero_mask(c, &p->z);
    kln_fe_mul(c, &p->u, &p->u, &p->x);
    kln_fe_add_if(c, neutral, &p->x, &kln_fe_one);
    kln_fe_add_if(c, neutral, &p->u, &kln_fe_one);
}

void kln_regular_left_to_right(const kln_context *c, kln_projective *r, const kln_product *product,
                               kln_options options) {
    expansion e;
    kln_affine row[MAX_ROW], term;
    expand(c, &e, product->k, options.width);
    bool lambda = e.lambda_steps;
    kln_digit_multiples(c, row, e.set, &product->p, lambda);

    select_term(c, &term, row, &e, e.length - 1, lambda);
    kln_projective_set(r, &term);
    for (unsigned step = 1; step < e.length; step++) {
        kln_projective_frobenius(c, r, r, e.squarings);
        select_term(c, &term, row, &e, e.length - 1 - step, lambda);
        if (step < e.lambda_steps) {
            c->kernel->add_lambda(r, &term);
            continue;
        }
        if (step == e.lambda_steps)
            leave_lambda(c, r);
        if (lambda)
            kln_fe_mul(c, &term.u, &term.u, &term.x);
        kln_projective_add_affine(c, r, r, &term);
    }
}

/* The lower and the upper half of the digits are two sums that do not wait for each other. The map
 * that joins them is also the last one of an inversion. Over GF(2) only. */
void kln_regular_two_streams(const kln_context *c, kln_projective *r, const kln_product *product,
                             kln_options options) {
    (void)options;
    expansion e;
    kln_affine row[KLN_LANES_ROW], term;
    expand(c, &e, product->k, kln_lanes_width(c->group->tau));
    kln_digit_multiples(c, row, e.set, &product->p, false);

    unsigned span = (e.length + 1) / 2, half = c->field->degree / 2;
    kln_projective sums[2], *upper = &sums[1];
    kln_projective_set_neutral(upper);
    for (unsigned s = 0; s < 2 && (s + 1) * span <= e.length; s++) {
        select_term(c, &term, row, &e, (s + 1) * span - 1, false);
        kln_projective_set(&sums[s], &term);
    }
    c->kernel->horner_in_two_streams(&c->group->coefficients, sums, row, e.digits, e.digits + span,
                                     span - 1);
    kln_fe_multisquare(c, &upper->x, &upper->x, half, KLN_SECRET);
    kln_fe_multisquare(c, &upper->z, &upper->z, half, KLN_SECRET);
    kln_fe_multisquare(c, &upper->u, &upper->u, half, KLN_SECRET);
    kln_projective_frobenius(c, upper, upper, span * e.squarings - half);
    kln_projective_add(c, r, &sums[0], upper);
}

void kln_regular_right_to_left(const kln_context *c, kln_projective *r, const kln_product *product,
                               kln_options options) {
    expansion e;
    expand(c, &e, product->k, options.width);
    size_t count = e.set->count;
    kln_projective buckets[MAX_ROW];
    kln_affine power = product->p;
    if (e.lambda_steps) {
        kln_fe inverse;
        kln_fe_invert(c, &inverse, &power.x, KLN_PUBLIC);
        kln_fe_mul(c, &power.u, &power.u, &inverse);
        kln_wipe(buckets, count * sizeof *buckets);
    } else {
        for (size_t i = 0; i < count; i++)
            kln_projective_set_neutral(&buckets[i]);
    }

    for (unsigned step = 0; step < e.length; step++) {
        bool lambda = step < e.lambda_steps;
        if (step && step == e.lambda_steps) {
            kln_fe_mul(c, &power.u, &power.u, &power.x);
            for (size_t i = 0; i < count; i++)
                leave_lambda(c, &buckets[i]);
        }
        kln_affine term = power;
        size_t index = index_of(e.digits[step]);
        negate_if(c, sign_of(e.digits[step]), &term, lambda);
        c->kernel->select(r, buckets, count, index);
        if (lambda)
            c->kernel->add_lambda(r, &term);
        else
            kln_projective_add_affine(c, r, r, &term);
        kln_affine_frobenius(c, &power, &power, e.squarings);
        c->kernel->store(buckets, count, index, r);
    }
    kln_digit_sum(c, r, e.set, buckets);
}

/* The digits are cut into streams, each with its own stored row, as in tnaf.c. */
void kln_regular_base(const kln_context *c, kln_projective *r, const kln_product *product,
                      kln_options options) {
    const kln_tau_width *shape = &c->group->tau->widths[options.width];
    unsigned span = (shape->length + KLN_MAX_STREAMS - 1u) / KLN_MAX_STREAMS;
    kln_base_tables *tables = c->group->base;
    if (product->fixed && kln_once_claim(&tables->secret_once)) {
        kln_digit_multiples(c, tables->secret[0], shape->digits, &product->p, false);
        for (unsigned j = 1; j < KLN_MAX_STREAMS; j++)
            kln_row_frobenius(c, tables->secret[j], tables->secret[j - 1], BASE_ROW,
                              span * (options.width - 1u));
        kln_once_finish(&tables->secret_once);
    }
    if (!product->fixed || !kln_once_done(&tables->secret_once)) {
        kln_ladder(c, r, product, options);
        return;
    }

    expansion e;
    expand(c, &e, product->k, options.width);
    kln_projective_set_neutral(r);
    for (unsigned place = span; place--;) {
        for (unsigned j = 0; j < KLN_MAX_STREAMS && j * span + place < e.length; j++) {
            kln_affine term;
            select_term(c, &term, tables->secret[j], &e, j * span + place, false);
            kln_projective_add_affine(c, r, r, &term);
        }
        if (place)
            kln_projective_frobenius(c, r, r, e.squarings);
    }
}

#endif
