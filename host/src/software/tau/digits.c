/* The multiples of a point by a digit set: forwards for tables, backwards for buckets. */
#include "software/tau/tau.h"

#if KLN_FULL

static void times_part(const kln_context *c, kln_projective *r, const kln_projective *p,
                       struct kln_digit_part part) {
    kln_projective_frobenius(c, r, p, part.shift * c->group->tau->log_q);
    if (kln_part_is_negative(c->group->tau, part))
        kln_projective_negate(c, r);
}

void kln_digit_multiples(const kln_context *c, kln_affine *row, const kln_digit_set *set,
                         const kln_affine *p, bool lambda) {
    const kln_tau *tau = c->group->tau;
    kln_projective multiples[KLN_MAX_ROW];
    kln_projective_set(&multiples[0], p);
    for (const kln_digit_step *step = set->steps; step < set->steps + set->count - 1; step++) {
        kln_projective *sum = &multiples[step->index];
        times_part(c, sum, &multiples[step->first.index], step->first);
        if (step->second.index == 0) {
            kln_affine second;
            kln_affine_frobenius(c, &second, p, step->second.shift * tau->log_q);
            kln_affine_negate_if(c, -(uint64_t)kln_part_is_negative(tau, step->second), &second);
            kln_projective_add_affine(c, sum, sum, &second);
        } else {
            kln_projective second;
            times_part(c, &second, &multiples[step->second.index], step->second);
            kln_projective_add(c, sum, sum, &second);
        }
    }
    kln_normalize(c, row, multiples, set->count, lambda);
}

void kln_digit_sum(const kln_context *c, kln_projective *r, const kln_digit_set *set,
                   kln_projective *buckets) {
    for (unsigned i = set->count - 1u; i--;) {
        const kln_digit_step *step = &set->steps[i];
        for (unsigned side = 0; side < 2; side++) {
            struct kln_digit_part part = side ? step->second : step->first;
            kln_projective share;
            times_part(c, &share, &buckets[step->index], part);
            kln_projective_add(c, &buckets[part.index], &buckets[part.index], &share);
        }
    }
    *r = buckets[0];
}

void kln_row_frobenius(const kln_context *c, kln_affine *r, const kln_affine *row, size_t count,
                       unsigned places) {
    unsigned squarings = places * c->group->tau->log_q;
    for (size_t i = 0; i < count; i++) {
        kln_fe_multisquare(c, &r[i].x, &row[i].x, squarings, KLN_PUBLIC);
        kln_fe_multisquare(c, &r[i].u, &row[i].u, squarings, KLN_PUBLIC);
    }
}

#endif
