/* The Kleinian core sect163k1-small. Generated; do not edit. */
#ifndef KLN_CORE_H
#define KLN_CORE_H

#include "kln_registers.h"

#define KLN_CORE_CURVE "sect163k1"
#define KLN_CORE_DEGREE 163
#define KLN_CORE_WORDS 6 /* of 32 bits, in a coordinate or a scalar */
#define KLN_CORE_QUEUE_DEPTH 1

#define KLN_CORE_HAS_LADDER 1
#define KLN_CORE_HAS_ADD 1
#define KLN_CORE_HAS_DOUBLE_MUL 1
#define KLN_CORE_HAS_DECOMPRESS 1
#define KLN_CORE_HAS_CHECK 1

#endif
