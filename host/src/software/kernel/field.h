/* The arithmetic of the field and the back end that the includer has defined.
 * Each of these headers builds on the ones before it. */
#include "software/kernel/vector.h"

#include "software/kernel/karatsuba.h"
#include "software/kernel/lanes.h"

#ifdef QUADRATIC
#include "software/kernel/quadratic.h"
#else
#include "software/kernel/binary.h"
#endif

#include "software/kernel/arithmetic.h"
