/* A study sets two ways of doing the same thing against each other, in one field. */
#ifndef KLN_BENCH_STUDY_H
#define KLN_BENCH_STUDY_H

#include "software/types.h"

/* Reads four operands, and writes one or two results of up to 16 words. */
typedef void way(uint64_t (*results)[16], const kln_fe *operands);

typedef struct contest {
    const char *operation, *plain_name, *other_name;
    way *plain, *other;
    way *reference; /* independent of both, if there is one */
} contest;

typedef struct study {
    const char *section, *backend;
    unsigned degree, words;
    contest contests[8];
} study;

/* Generated; ends with NULL. */
extern const study *const studies[];

#endif
