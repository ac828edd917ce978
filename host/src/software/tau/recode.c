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

size_t kln_recode_tnaf(const kln_context *c, int8_t digits[restrict KLN_MAX_PLACES],
                       const uint8_t *k, unsigned width) {
    const kln_tau *tau = c->group->tau;
    const kln_digit_set set = *tau->widths[width].digits;
    kln_tau_integer rest;
    kln_tau_reduce(c, &rest, k, no_bias);
    kln_wipe(digits, KLN_MAX_PLACES);
    size_t length = 0;
    for (size_t place = 0; !kln_tau_ends_before(tau, &rest, 0);) {
        int64_t x = kln_tau_low(rest.x), y = kln_tau_low(rest.y);
        for (unsigned left = KLN_LIMB_BITS, zeros;; left -= zeros) {
            zeros = kln_tau_skip(&x, &y, left);
            place += zeros;
            if (zeros == left)
                break;
            int digit = centred(&set, residue(&set, x, y)), index = __builtin_abs(digit) / 2;
            subtract_digit(&x, &y, set.values[index / 4] >> index % 4 * 16, -(digit < 0));
            digits[place] = (int8_t)(digit * (1 - 2 * (int)(tau->negated & place)));
            length = place + 1;
        }
        kln_tau_advance(tau, &rest, x, y);
    }
    return length;
}

static inline uint64_t select_value(const uint64_t *values, unsigned count, unsigned index) {
    uint64_t four = 0;
#pragma GCC unroll 8
    for (unsigned i = 0; i < (count + 3) / 4; i++)
        four |= values[i] & kln_mask(((i ^ index / 4) - 1) >> 31);
    four ^= (four ^ four >> 32) & kln_mask(index >> 1);
    return four ^ ((four ^ four >> 16) & kln_mask(index));
}

/* Subtracts a digit and divides by the power of tau whose norm is 16, in one step: that is a
 * product with the power's conjugate, and a division by 16. The digit's share of it comes from
 * `shares`. */
static inline void take_nibble(int64_t *x, int64_t *y, const kln_digit_set *set, int value,
                               unsigned log_q) {
    const int64_t a = log_q == 1 ? -1 : -3, b = log_q == 1 ? 3 : -1;
    int64_t wide_x = *x * a - *y * b * (1 << log_q), wide_y = *x * b + *y * (a + b);
    *x = (wide_x >> 4) + 2 - (set->shares[0] >> (value & 30) & 3);
    *y = (wide_y >> 4) + 2 - (set->shares[1] >> (value & 30) & 3);
}

static inline void count_places(const kln_tau *tau, kln_tau_integer *rest, int64_t *x, int64_t *y,
                                unsigned *bits_left, unsigned bits) {
    if ((*bits_left -= bits))
        return;
    kln_tau_advance(tau, rest, *x, *y);
    *x = kln_tau_low(rest->x), *y = kln_tau_low(rest->y);
    *bits_left = KLN_LIMB_BITS;
}

/* Each digit leaves a remainder that is tau^(width - 1) times an odd element. The generator of the
 * tables has shown that the last remainder is itself a digit. */
static inline __attribute__((always_inline)) void recode_regular(const kln_tau *tau,
                                                                 int8_t *restrict digits,
                                                                 kln_tau_integer *rest,
                                                                 unsigned log_q, unsigned width) {
    kln_digit_set set = *tau->widths[width].digits;
    set.bits = (uint8_t)(log_q * (width - 1) + 1);
    int64_t x = kln_tau_low(rest->x), y = kln_tau_low(rest->y);
    unsigned last = tau->widths[width].length - 1u, bits_left = KLN_LIMB_BITS;
    bool alternates = tau->negated & (width - 1);
    for (unsigned i = 0;; i++) {
        int value = residue(&set, x, y);
        int digit = i == last ? centred(&set, value) : value - (1 << (set.bits - 1));
        digits[i] = (int8_t)(alternates & i ? -digit : digit);
        if (i == last)
            return;
        if (set.bits == 5) {
            take_nibble(&x, &y, &set, value, log_q);
            count_places(tau, rest, &x, &y, &bits_left, 4);
            continue;
        }
        int negative = (int)kln_mask((unsigned)digit >> 31);
        unsigned index = (unsigned)(digit ^ negative) / 2;
        subtract_digit(&x, &y, select_value(set.values, 1u << (set.bits - 2), index), negative);
#pragma GCC unroll 8
        for (unsigned place = 1; place < width; place++) {
            kln_tau_divide(&x, &y, log_q);
            count_places(tau, rest, &x, &y, &bits_left, log_q);
        }
    }
}

void kln_recode_regular(const kln_context *c, int8_t *digits, const uint8_t *k, unsigned width) {
    const kln_tau *tau = c->group->tau;
    kln_tau_integer rest;
    kln_tau_reduce(c, &rest, k, no_bias);
    kln_tau_make_odd(tau, &rest);
    /* The shapes that "secret" takes get a copy with constant bounds. */
    if (tau->log_q == 2 && width == 3)
        recode_regular(tau, digits, &rest, 2, 3);
    else if (tau->log_q == 1 && width == 5)
        recode_regular(tau, digits, &rest, 1, 5);
    else if (tau->log_q == 1 && width == 7)
        recode_regular(tau, digits, &rest, 1, 7);
    else
        recode_regular(tau, digits, &rest, tau->log_q, width);
}

#endif
