/* The width-w tau-NAF for public scalars, interleaved as by Aranha, Faz-Hernandez, Lopez and
 * Rodriguez-Henriquez: the digits are cut into s streams of floor(m/s), and stream j takes its
 * points from a row mapped by F^(j * floor(m/s)). That saves all but 1/s of the Frobenius maps. */
#include "software/tau/tau.h"

#if KLN_FULL

enum { BASE_WIDTH = 8, MAX_VARIABLE_ROW = 16 };
_Static_assert(KLN_PUBLIC_BASE_ROW == 1 << (BASE_WIDTH - 2), "a row holds every positive digit");

typedef struct {
    int8_t digits[KLN_MAX_PLACES];
    size_t length, row_size;
    const kln_affine *rows;
    kln_affine own_rows[KLN_MAX_STREAMS * MAX_VARIABLE_ROW];
} expansion;

static void build_rows(const kln_context *c, kln_affine *rows, const kln_affine *p, unsigned width,
                       unsigned streams) {
    const kln_digit_set *set = c->group->tau->widths[width].digits;
    kln_digit_multiples(c, rows, set, p, false);
    for (unsigned j = 1; j < streams; j++, rows += set->count)
        kln_row_frobenius(c, rows + set->count, rows, set->count, c->curve->m / streams);
}

/* NULL while another thread builds them. */
static const kln_affine *base_rows(const kln_context *c, const kln_affine *p, unsigned streams) {
    kln_once *once = &c->group->base->public_once[streams - 1];
    kln_affine *rows = c->group->base->public + streams * (streams - 1) / 2 * KLN_PUBLIC_BASE_ROW;
    if (kln_once_claim(once)) {
        build_rows(c, rows, p, BASE_WIDTH, streams);
        kln_once_finish(once);
    }
    return kln_once_done(once) ? rows : NULL;
}

static void expand(const kln_context *c, expansion *e, const kln_product *product,
                   kln_options options) {
    e->rows = product->fixed ? base_rows(c, &product->p, options.streams) : NULL;
    unsigned width = e->rows ? BASE_WIDTH : options.width;
    if (!e->rows) {
        build_rows(c, e->own_rows, &product->p, width, options.streams);
        e->rows = e->own_rows;
    }
    e->row_size = c->group->tau->widths[width].digits->count;
    e->length = kln_recode_tnaf(c, e->digits, product->k, width);
}

void kln_tnaf(const kln_context *c, kln_projective *r, const kln_product *products, size_t count,
              kln_options options) {
    /* The last stream also takes the digits that are left over. */
    size_t span = c->curve->m / options.streams, last = options.streams - 1u, longest = span;
    expansion expansions[2];
    for (size_t i = 0; i < count; i++) {
        expand(c, &expansions[i], &products[i], options);
        if (expansions[i].length > last * span + longest)
            longest = expansions[i].length - last * span;
    }

    kln_projective_set_neutral(r);
    size_t reached = longest;
    for (size_t place = longest; place--;) {
        for (const expansion *e = expansions; e < expansions + count; e++) {
            for (size_t j = place < span ? 0 : last; j <= last; j++) {
                int digit = e->digits[j * span + place];
                if (!digit)
                    continue;
                if (reached > place)
                    kln_projective_frobenius(c, r, r, (unsigned)(reached - place));
                reached = place;
                kln_affine term = e->rows[j * e->row_size + (size_t)__builtin_abs(digit) / 2];
                kln_affine_negate_if(c, -(uint64_t)(digit < 0), &term);
                kln_projective_add_affine(c, r, r, &term);
            }
        }
    }
    kln_projective_frobenius(c, r, r, (unsigned)reached);
}

#endif
