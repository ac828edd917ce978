/* kG in constant time on any curve, by a comb with signed digits.
 *
 * An odd k below 2^B is the sum of +-2^i for every i < B, with the signs given by the bits of
 * (k + 2^B - 1) / 2. So no digit is zero, and half of each table is the other's negative. */
#include "software/methods.h"

#if KLN_FULL

#include "core/secret.h"

enum { TEETH = 6, COMBS = KLN_MAX_STREAMS, ROW = KLN_SECRET_BASE_ROW };
_Static_assert(ROW == 1 << (TEETH - 1), "a row holds every sign pattern with the top tooth set");

/* Tooth t of comb j stands at bit (j * TEETH + t) * spacing. There is room for k + n. */
static unsigned tooth_spacing(const kln_curve *curve) {
    return 8u * curve->field_bytes / (TEETH * COMBS) + 1;
}

static __attribute__((noinline)) void build(const kln_context *c, const kln_affine *generator) {
    kln_projective power, row[ROW], twice[TEETH];
    kln_projective_set(&power, generator);
    for (unsigned comb = 0; comb < COMBS; comb++) {
        kln_projective_set_neutral(&row[0]);
        for (unsigned tooth = 0; tooth < TEETH; tooth++) {
            kln_projective term = power;
            if (tooth < TEETH - 1)
                kln_projective_negate(c, &term);
            kln_projective_add(c, &row[0], &row[0], &term);
            kln_projective_add(c, &twice[tooth], &power, &power);
            for (unsigned i = tooth_spacing(c->curve); i--;)
                kln_projective_add(c, &power, &power, &power);
        }
        for (unsigned i = 1; i < ROW; i++)
            kln_projective_add(c, &row[i], &row[i & (i - 1)], &twice[__builtin_ctz(i)]);
        kln_normalize(c, c->group->base->secret[comb], row, ROW, false);
    }
}

/* Little-endian bytes of k, or of k + n if k is even, with 2^B added. Bit i + 1 is sign i. */
static void signs_of(const kln_curve *curve, uint8_t *signs, const uint8_t *k) {
    size_t width = curve->field_bytes, order_width = curve->order_bytes;
    unsigned even = (unsigned)kln_mask(~k[width - 1]), carry = 0;
    for (size_t i = 0; i < width; i++, carry >>= 8) {
        carry +=
            k[width - 1 - i] + (i < order_width ? curve->order[order_width - 1 - i] & even : 0);
        signs[i] = (uint8_t)carry;
    }
    signs[width] = (uint8_t)carry;
    unsigned top = TEETH * COMBS * tooth_spacing(curve);
    signs[top / 8] |= 1 << top % 8;
}

void kln_comb(const kln_context *c, kln_projective *r, const kln_product *product,
              kln_options options) {
    kln_base_tables *tables = c->group->base;
    if (product->fixed && kln_once_claim(&tables->secret_once)) {
        build(c, &product->p);
        kln_once_finish(&tables->secret_once);
    }
    if (!product->fixed || !kln_once_done(&tables->secret_once)) {
        kln_ladder(c, r, product, options);
        return;
    }

    uint8_t signs[KLN_MAX_FIELD_BYTES + TEETH * COMBS / 8 + 1] = {0};
    signs_of(c->curve, signs, product->k);
    unsigned spacing = tooth_spacing(c->curve);
    kln_projective_set_neutral(r);
    for (unsigned column = spacing; column--;) {
        for (unsigned comb = 0; comb < COMBS; comb++) {
            unsigned digit = 0;
            for (unsigned tooth = 0; tooth < TEETH; tooth++) {
                unsigned bit = (comb * TEETH + tooth) * spacing + column + 1;
                digit |= (signs[bit / 8] >> bit % 8 & 1u) << tooth;
            }
            uint64_t negative = kln_mask(~digit >> (TEETH - 1));
            kln_affine term;
            c->kernel->select_affine(&term, tables->secret[comb], ROW, (digit ^ negative) % ROW);
            kln_affine_negate_if(c, negative, &term);
            kln_projective_add_affine(c, r, r, &term);
        }
        if (column)
            kln_projective_add(c, r, r, r);
    }
}

#endif
