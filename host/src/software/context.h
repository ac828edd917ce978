/* What the software engine knows of a curve. The instances are generated. */
#ifndef KLN_SOFTWARE_CONTEXT_H
#define KLN_SOFTWARE_CONTEXT_H

#include "core/curve.h"
#include "software/backend.h"
#include "software/kernel.h"
#include "software/once.h"

#define KLN_MAX_CHAIN 16

/* The tables of a linear map, built at its first use. */
typedef struct kln_map {
    unsigned squarings; /* 0 for the half-trace */
    kln_once *once;
    /* For public input: the images of the 16 values of each nibble. */
    kln_block *by_nibbles;
    /* For secret input: the image of each bit. Of every 32 bits, those of 15 and 31 come first,
     * with their blocks in turns, then those of 14 and 30, and so on. */
    kln_block *by_bits;
} kln_map;

typedef struct kln_field {
    unsigned degree; /* of the base field, if quadratic */
    unsigned words;
    bool quadratic;
    kln_fe trace_mask;
    /* The addition chain from 1 to degree - 1. Step i adds element chain[i] to the latest. */
    uint8_t chain[KLN_MAX_CHAIN], chain_steps;
    const kln_map *maps;
    size_t map_count;
    const kln_kernel *const *kernels; /* in the order of kln_backends */
} kln_field;

typedef struct kln_group {
    const kln_field *field;
    kln_coefficients coefficients;
    const struct kln_tau *tau; /* on Koblitz curves */
    struct kln_base_tables *base;
} kln_group;

/* In the order of kln_curves. */
extern const kln_group *const kln_groups[];

/* A curve on a back end. */
typedef struct kln_context {
    const kln_curve *curve;
    const kln_group *group;
    const kln_field *field;
    const kln_kernel *kernel;
} kln_context;

/* KLN_ERR_UNSUPPORTED if the engine is a device. */
kln_status kln_context_init(kln_context *context, kln_engine *engine, const kln_curve *curve);

/* For calls that take no engine. In firmware it links the kernel, but none of the methods. */
void kln_context_default(kln_context *context, const kln_curve *curve);

#endif
