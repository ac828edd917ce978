/* One-time set-up that never waits. While one thread builds a table, the others do without it, so
 * neither a preempted thread nor a fork can stall a caller. */
#ifndef KLN_SOFTWARE_ONCE_H
#define KLN_SOFTWARE_ONCE_H

#include "software/types.h"

typedef enum { KLN_UNBUILT, KLN_BUILDING, KLN_BUILT } kln_once;

#if KLN_FULL

static inline bool kln_once_done(const kln_once *once) {
    return __atomic_load_n(once, __ATOMIC_ACQUIRE) == KLN_BUILT;
}

/* True for the one caller who is to build, and then call kln_once_finish. */
static inline bool kln_once_claim(kln_once *once) {
    kln_once expected = KLN_UNBUILT;
    return !kln_once_done(once) && __atomic_compare_exchange_n(once, &expected, KLN_BUILDING, false,
                                                               __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

static inline void kln_once_finish(kln_once *once) {
    __atomic_store_n(once, KLN_BUILT, __ATOMIC_RELEASE);
}

#endif
#endif
