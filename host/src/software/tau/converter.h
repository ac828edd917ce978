/* The tables of the core's converter, in its `fast` profile. docs/design/converter.md explains
 * them. */
#ifndef KLN_SOFTWARE_TAU_CONVERTER_H
#define KLN_SOFTWARE_TAU_CONVERTER_H

#include "software/tau/tau.h"

#define KLN_MAX_TAIL 4
#define KLN_MAX_B 15

/* A term in a table: 0 for none, or these fields. */
#define KLN_TERM_PRESENT 0x8000
#define KLN_TERM_NEGATIVE 0x4000
#define KLN_TERM_A(term) ((term) >> 4 & 0x3ff)
#define KLN_TERM_B(term) ((term) & 15)

typedef struct kln_converter {
    uint8_t width, x_bits, y_bits, fraction_bits, cell_bits;
    bool spread;
    uint8_t root; /* tau modulo 2^width */
    /* For each value of each pair of bits of k, from the lowest: the fractions of its quotient by
     * delta, that of x in the low half. */
    const uint32_t (*fractions)[4];
    const uint8_t *corners;                /* of each cell: the bits y and x to round up by */
    const uint16_t *digits;                /* by odd residue, halved */
    const int16_t (*powers)[2];            /* (tau - 1)^b */
    const uint16_t (*tails)[KLN_MAX_TAIL]; /* by the bits of -y and x */
} kln_converter;

#endif
