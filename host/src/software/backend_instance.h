/* Defines the kln_backend named BACKEND, with this NAME and INDEX. A generated source includes this
 * after the back end's file. */
#include "software/backend.h"

#if BUILDS
static const kln_engine_ops ops = KLN_SOFTWARE_OPS(NAME);
kln_backend BACKEND = {{&ops}, runs_here, INDEX, LANES, CARRYLESS, KLN_UNPROBED};
#elif KLN_FULL
kln_backend BACKEND = {.runs_here = NULL};
#endif
