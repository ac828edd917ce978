/* The core's method for public scalars: the same terms as its converter, added into one bucket for
 * each power of the second base. */
#include "software/tau/converter.h"

#if KLN_FULL

/* The converter rounds k / delta by a sum of tabulated fractions. That sum, taken off the exact
 * quotient, leaves nearly an integer: the one that the converter arrives at. */
static void reduce(const kln_context *c, kln_tau_integer *r, const uint8_t *k) {
    const kln_converter *converter = c->group->tau->converter;
    unsigned bits = converter->fraction_bits, pairs = 4u * c->curve->field_bytes;
    uint32_t sum[2] = {0, 0};
    for (unsigned i = 0; i < pairs; i++) {
        uint32_t both = converter->fractions[i][k[(pairs - 1 - i) / 4] >> i % 4 * 2 & 3];
        sum[0] += both & 0xffff;
        sum[1] += both >> 16;
    }
    int64_t bias[2];
    unsigned cell = 0;
    for (unsigned i = 0; i < 2; i++) {
        sum[i] %= 1u << bits;
        cell |= sum[i] >> (bits - converter->cell_bits) << i * converter->cell_bits;
    }
    for (unsigned i = 0; i < 2; i++)
        bias[i] = ((converter->corners[cell] >> i & 1) << KLN_LIMB_BITS) -
                  ((int64_t)sum[i] << (KLN_LIMB_BITS - bits));
    kln_tau_reduce(c, r, k, bias);
}

static kln_term term_at(const kln_tau *tau, uint16_t packed, unsigned place) {
    unsigned a = place + KLN_TERM_A(packed), b = KLN_TERM_B(packed);
    bool negative = !!(packed & KLN_TERM_NEGATIVE) ^ (tau->negated & (a + b));
    return (kln_term){negative ? -1 : 1, (uint8_t)b, (uint16_t)a};
}

static bool fits(int64_t value, unsigned bits) {
    return value >> (bits - 1) == 0 || value >> (bits - 1) == -1;
}

static size_t recode(const kln_context *c, kln_term *terms, const uint8_t *k) {
    const kln_tau *tau = c->group->tau;
    const kln_converter *converter = tau->converter;
    kln_tau_integer rest;
    reduce(c, &rest, k);
    int64_t x = kln_tau_low(rest.x), y = kln_tau_low(rest.y);
    size_t count = 0;
    unsigned place = 0, earliest = 0, previous_b = KLN_MAX_B + 1;
    for (;;) {
        /* The tail may begin at any place, so near the end each one is looked at. */
        bool near_end = fits(x, 24) && fits(y, 24) && kln_tau_ends_before(tau, &rest, 2);
        if (near_end && place >= earliest && fits(x, converter->x_bits) &&
            fits(-y, converter->y_bits))
            break;
        if (x & 1) {
            uint64_t residue = (uint64_t)x + (uint64_t)y * converter->root;
            uint16_t digit = converter->digits[(residue & ((1u << converter->width) - 1)) / 2];
            bool repeats = converter->spread & (previous_b == KLN_TERM_B(digit));
            digit ^= repeats << (converter->width - 3);
            earliest = place + converter->width - repeats;
            previous_b = KLN_TERM_B(digit);
            int sign = digit & KLN_TERM_NEGATIVE ? -1 : 1;
            x -= sign * converter->powers[previous_b][0];
            y -= sign * converter->powers[previous_b][1];
            terms[count++] = term_at(tau, digit, place);
        }
        place += kln_tau_skip(&x, &y, near_end ? 1 : KLN_LIMB_BITS - place % KLN_LIMB_BITS);
        if (place % KLN_LIMB_BITS == 0) {
            kln_tau_advance(tau, &rest, x, y);
            x = kln_tau_low(rest.x), y = kln_tau_low(rest.y);
        }
    }
    size_t row = -y & ((1 << converter->y_bits) - 1), column = x & ((1 << converter->x_bits) - 1);
    const uint16_t *tail = converter->tails[row << converter->x_bits | column];
    for (size_t i = 0; i < KLN_MAX_TAIL && tail[i]; i++)
        terms[count++] = term_at(tau, tail[i], place);
    return count;
}

kln_status kln_expand(const kln_curve *curve, kln_term *terms, size_t *count, const uint8_t *k,
                      size_t k_len) {
    if (!curve || !count || (*count && !terms) || (k_len && !k))
        return KLN_ERR_ARGUMENT;
    if (curve->family != KLN_FAMILY_KOBLITZ)
        return KLN_ERR_UNSUPPORTED;
    if (k_len > curve->field_bytes)
        return KLN_ERR_SCALAR_LENGTH;
    uint8_t padded[KLN_MAX_FIELD_BYTES] = {0};
    for (size_t i = 0; i < k_len; i++)
        padded[curve->field_bytes - k_len + i] = k[i];
    kln_context context;
    kln_context_default(&context, curve);
    kln_term found[KLN_MAX_TERMS];
    size_t room = *count;
    *count = recode(&context, found, padded);
    if (room < *count)
        return KLN_ERR_BUFFER;
    for (size_t i = 0; i < *count; i++)
        terms[i] = found[i];
    return KLN_OK;
}

/* The dual of the Frobenius map, mu - F, in two products (Doche, Kohel, Sica). With Y = U + X^2:
 *   X' = (X + Z)^2,  Z' = XZ
 *   Y' = Y(Y + X' + Z') for a = 1,  Y' = (Y + X')(Y + Z') + Z'^2 for a = 0 */
static void apply_dual(const kln_context *c, kln_projective *p) {
    kln_fe xx, zz, y, other;
    c->kernel->square2(&xx, &p->x, &zz, &p->z, 1);
    kln_fe_mul(c, &p->z, &p->x, &p->z);
    kln_fe_add(c, &p->x, &xx, &zz);
    kln_fe_add(c, &y, &p->u, &xx);
    kln_fe_add(c, &other, &y, &p->z);
    kln_fe_copy(&xx, &p->x);
    if (c->group->tau->negated) {
        kln_fe_add(c, &y, &y, &p->x);
        kln_fe_add(c, &xx, &xx, &p->z);
    } else {
        kln_fe_add(c, &other, &other, &p->x);
    }
    kln_fe_square(c, &xx, &xx);
    kln_fe_mul(c, &y, &y, &other);
    kln_fe_add(c, &p->u, &y, &xx);
}

void kln_kleinian(const kln_context *c, kln_projective *r, const kln_product *product,
                  kln_options options) {
    (void)options;
    kln_term terms[KLN_MAX_TERMS];
    size_t count = recode(c, terms, product->k);

    kln_projective buckets[KLN_MAX_B + 1];
    kln_affine power = product->p;
    unsigned used = 0, place = 0;
    for (const kln_term *term = terms; term < terms + count; place = term++->a) {
        kln_affine_frobenius(c, &power, &power, term->a - place);
        /* F - mu is the negative of the dual, so odd rows change sign. */
        kln_affine addend = power;
        kln_affine_negate_if(c, -(uint64_t)((term->sign < 0) ^ (term->b & 1)), &addend);
        if (used >> term->b & 1)
            kln_projective_add_affine(c, &buckets[term->b], &buckets[term->b], &addend);
        else
            kln_projective_set(&buckets[term->b], &addend);
        used |= 1u << term->b;
    }

    kln_projective_set_neutral(r);
    for (unsigned b = KLN_MAX_B + 1; b--;) {
        if (used >> b == 1) {
            *r = buckets[b];
        } else if (used >> b) {
            apply_dual(c, r);
            if (used >> b & 1)
                kln_projective_add(c, r, r, &buckets[b]);
        }
    }
}

#endif
