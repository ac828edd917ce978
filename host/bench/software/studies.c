#include <stdio.h>
#include <string.h>

#include "bench.h"
#include "study.h"

static kln_fe operands[4];

typedef union {
    uint64_t words[2][16];
    kln_block first;
} results;

/* Each result feeds the next operand, as in a formula. */
static void repeat(const void *argument, size_t first, size_t count) {
    way *const *function = argument;
    results out = {0};
    for ((void)first; count--;) {
        (*function)(out.words, operands);
        operands[0].block[0] ^= out.first;
    }
}

static void check_agreement(const contest *one) {
    way *ways[] = {one->plain, one->other, one->reference ? one->reference : one->plain};
    results out[3] = {0};
    for (size_t i = 0; i < 3; i++) {
        ways[i](out[i].words, operands);
        if (memcmp(&out[i], &out[0], sizeof out[0]))
            fail(one->other_name, "the results differ");
    }
}

static void run(const settings *options, const study *subject) {
    char name[16];
    snprintf(name, sizeof name, "GF(2^%u)", subject->degree);
    for (const contest *one = subject->contests; one->operation; one++) {
        memset(operands, 0, sizeof operands);
        for (size_t i = 0; i < 4; i++)
            fill_randomly(&operands[i], 8 * subject->words);
        check_agreement(one);
        timed cases[] = {{repeat, &one->plain, 0, 0}, {repeat, &one->other, 0, 0}};
        time_interleaved(cases, 2, options->rounds);
        report(options, &(figure){subject->section, name, one->operation, one->plain_name,
                                  subject->backend, .time = &cases[0]});
        report(options,
               &(figure){subject->section, name, one->operation, one->other_name, subject->backend,
                         &cases[1], &cases[0], .ratio_to = one->plain_name});
    }
}

void bench_studies(const settings *options) {
    const char *section = "";
    for (const study *const *each = studies; *each; each++) {
        for (size_t i = 0; i < options->engine_count; i++) {
            if (strcmp(kln_engine_name(options->engines[i]), (*each)->backend))
                continue;
            if (strcmp(section, (*each)->section))
                report_heading(options, section = (*each)->section);
            run(options, *each);
        }
    }
}
