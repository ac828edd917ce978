/* Field elements and points, as every back end stores them. */
#ifndef KLN_SOFTWARE_TYPES_H
#define KLN_SOFTWARE_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A freestanding build has the portable back end and the ladder, and no tables. */
#define KLN_FULL __STDC_HOSTED__

#define KLN_MAX_BLOCKS 5

typedef uint64_t kln_block __attribute__((vector_size(16)));

/* A polynomial that fills its field's words, so that it may have more than m bits ("very lazy
 * reduction"). Only kln_fe_canonical makes it unique. What lies past those words means nothing. */
typedef union kln_fe {
    kln_block block[KLN_MAX_BLOCKS];
    uint64_t word[2 * KLN_MAX_BLOCKS];
} kln_fe;

/* A finite point, as x and u = x^2 + y. Its negative is (x, u + x). */
typedef struct kln_affine {
    kln_fe x, u;
} kln_affine;

/* x = X/Z and u = U/Z^2: Kohel's twisted mu4-normal form, less the coordinate XZ.
 * The neutral element is (1, 0, 1). */
typedef struct kln_projective {
    kln_fe x, z, u;
} kln_projective;

/* Lambda coordinates use the same two types. There `u` holds lambda = x + y/x, or lambda * Z. */

/* Lopez-Dahab coordinates: x = X/Z and y = Y/Z^2. The Kim-Kim formulas keep zz = Z^2 as well. */
typedef struct kln_lopez_dahab {
    kln_fe x, y, z, zz;
} kln_lopez_dahab;

/* A curve's coefficient. A product by 0 or 1 is left out. */
typedef struct kln_constant {
    kln_fe value;
    enum { KLN_ZERO, KLN_ONE, KLN_GENERAL } kind;
} kln_constant;

typedef struct kln_coefficients {
    kln_constant a, b, sqrt_b, a_plus_one, a_squared_plus_b;
} kln_coefficients;

#endif
