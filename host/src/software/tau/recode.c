/* From a scalar to digits: the sparse width-w tau-NAF, and the regular form with no zeros. */
#include "software/tau/tau.h"

#if KLN_FULL

#include "core/bytes.h"
#include "core/secret.h"

static const int64_t no_bias[2];

static int residue(const kln_digit_set *set, int64_t x, int64_t y) {
    return (int)(((uint64_t)x + (uint64_t)y * set->root) & ((1u << set->bits) - 1));
}

/* The residue of least magnitude. */
static int centred(const kln_digit_set *set, int value) {
    int half = 1 << (set->bits - 1);
    return (value ^ half) - half;
}

/* `negative` is 0 or -1. */
static void subtract_digit(int64_t *x, int64_t *y, uint64_t value, int64_t negative) {
    *x -= ((int8_t)value ^ negative) - negative;
    *y -= ((int8_t)(value >> 8) ^ negative) - negative;
}

size_t kln_recode_tnaf(const kln_context *c, int8_t digits[KLN_MAX_PLACES], const uint8_t *k,
                       unsigned width) {
    const kln_tau *tau = c->group->tau;
    const kln_digit_set *set = tau->widths[width].digits;
    kln_tau_integer rest;
    kln_tau_reduce(c, &rest, k, no_bias);
    kln_wipe(digits, KLN_MAX_PLACES);
    size_t length = 0;
    for (size_t place = 0; !kln_tau_ends_before(tau, &rest, 0);) {
        int64_t x = kln_tau_low(rest.x), y = kln_tau_low(rest.y);
        for (unsigned i = 0; i < KLN_LIMB_BITS; i++, place++) {
            if (x & 1) {
                int digit = centred(set, residue(set, x, y)), index = __builtin_abs(digit) / 2;
                subtract_digit(&x, &y, set->values[index / 4] >> index % 4 * 16, -(digit < 0));
                digits[place] = (int8_t)(tau->negated & place ? -digit : digit);
                length = place + 1;
            }
            kln_tau_divide(&x, &y, 1);
        }
        kln_tau_advance(tau, &rest, x, y);
    }
    return length;
}

static uint64_t select_value(const kln_digit_set *set, unsigned index) {
    uint64_t four = 0;
    for (unsigned i = 0; 4 * i < set->count; i++)
        four |= set->values[i] & kln_mask(((i ^ index / 4) - 1) >> 31);
    four ^= (four ^ four >> 32) & kln_mask(index >> 1);
    return four ^ ((four ^ four >> 16) & kln_mask(index));
}

/* Each digit leaves a remainder that is tau^(width - 1) times an odd element. The generator of the
 * tables has shown that the last remainder is itself a digit. */
void kln_recode_regular(const kln_context *c, int8_t *digits, const uint8_t *k, unsigned width) {
    const kln_tau *tau = c->group->tau;
    const kln_digit_set *set = tau->widths[width].digits;
    kln_tau_integer rest;
    kln_tau_reduce(c, &rest, k, no_bias);
    kln_tau_make_odd(tau, &rest);
    int64_t x = kln_tau_low(rest.x), y = kln_tau_low(rest.y);
    unsigned last = tau->widths[width].length - 1u, until_advance = kln_tau_stride(tau);
    for (unsigned i = 0;; i++) {
        int value = residue(set, x, y);
        int digit = i == last ? centred(set, value) : value - (1 << (set->bits - 1));
        digits[i] = (int8_t)(tau->negated & i & (width - 1) ? -digit : digit);
        if (i == last)
            return;
        int negative = (int)kln_mask((unsigned)digit >> 31);
        subtract_digit(&x, &y, select_value(set, (unsigned)(digit ^ negative) / 2), negative);
        for (unsigned place = 1; place < width; place++) {
            kln_tau_divide(&x, &y, tau->log_q);
            if (--until_advance == 0) {
                kln_tau_advance(tau, &rest, x, y);
                x = kln_tau_low(rest.x), y = kln_tau_low(rest.y);
                until_advance = kln_tau_stride(tau);
            }
        }
    }
}

#endif
