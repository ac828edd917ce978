/* Scalar multiplication on binary elliptic curves, in software or on a Kleinian core.
 *
 * Rules for every call:
 * - Arguments come in the order engine, curve, outputs, inputs. An output may alias an input,
 *   except in a batch.
 * - A call that fails leaves its outputs as they were.
 * - Numbers in byte strings are big-endian.
 * - Points are public: the time of a call may depend on an input point.
 * - Nothing allocates. A software engine may be shared between threads.
 */
#ifndef KLEINIAN_H
#define KLEINIAN_H

#include "kleinian/curve.h"
#include "kleinian/engine.h"
#include "kleinian/software.h"
#include "kleinian/status.h"
#include "kleinian/version.h"

#if __has_include("kleinian/device.h")
#include "kleinian/bench.h"
#include "kleinian/device.h"
#include "kleinian/packet.h"
#endif
#if __has_include("kleinian/protocol.h")
#include "kleinian/batch.h"
#include "kleinian/hardened.h"
#include "kleinian/protocol.h"
#include "kleinian/slots.h"
#include "kleinian/zigbee.h"
#endif

#endif
