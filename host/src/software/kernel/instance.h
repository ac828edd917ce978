/* Defines the kernel named KERNEL. A generated source includes this for each field and back end. */
#include "core/secret.h"
#include "software/tau/tau.h"

#if BUILDS

#include "software/kernel/field.h"

#include "software/kernel/complete.h"
#include "software/kernel/ladder.h"

#if KLN_FULL
#include "software/kernel/tables.h"
#ifdef QUADRATIC
#include "software/kernel/lambda.h"
#elif HAS_RANDOM_CURVE
#include "software/kernel/lopez_dahab.h"
#endif
#include "software/kernel/packed.h"
#if HAS_RANDOM_CURVE && LANES == 2
#include "software/kernel/ladder_pair.h"
#endif
#if HAS_KOBLITZ_CURVE
#include "software/kernel/horner.h"

#include "software/kernel/affine.h"
#endif
#endif

const kln_kernel KERNEL = {
    .mul = mul,
    .mul2 = mul2,
    .square = square,
    .square2 = square2,
    .frobenius = frobenius,
    .canonical = canonical,
    .ladder = ladder,
    .add = add_points,
    .add_affine = add_affine,
#if KLN_FULL
#ifdef QUADRATIC
    .add_lambda = add_lambda,
#elif HAS_RANDOM_CURVE
    .double_vartime = double_vartime,
    .add_vartime = add_vartime,
#endif
#if HAS_RANDOM_CURVE && LANES == 2
    .ladder_pair = ladder_pair,
#endif
#if HAS_KOBLITZ_CURVE
    .horner_in_two_streams = horner_in_two_streams,
    .multiply_in_lanes = multiply_in_lanes,
    .most_lanes = MOST_LANES,
#endif
    .select_affine = select_affine,
    .select = select_point,
    .store = store_point,
    .map = map,
    .map_vartime = map_vartime,
#endif
};

END_OF_TARGET

#elif KLN_FULL

const kln_kernel KERNEL = {0}; /* for another processor, and never called */

#endif
