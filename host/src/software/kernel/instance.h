/* Defines the kernel named KERNEL. A generated source includes this for each field and back end. */
#include "core/secret.h"
#include "software/kernel.h"

#if KLN_X86 || defined(BACKEND_PORTABLE)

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
    .select_affine = select_affine,
    .select = select_point,
    .store = store_point,
    .map = map,
    .map_vartime = map_vartime,
#endif
};

END_OF_TARGET

#endif
