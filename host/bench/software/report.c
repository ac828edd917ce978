#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

void report_heading(const settings *options, const char *heading) {
    if (!options->json)
        printf("\n%s\n%-10s %-13s %-16s %-9s %11s %10s %9s  %s\n", heading, "", "operation",
               "method", "back end", "ns", "cycles", "paper", "speed");
}

static void report_json(const figure *line) {
    printf("{\"section\": \"%s\", \"subject\": \"%s\", \"operation\": \"%s\", \"method\": \"%s\", "
           "\"backend\": \"%s\", \"constant_time\": %s, \"ns\": %.1f",
           line->section, line->subject, line->operation, line->method, line->backend,
           line->constant_time ? "true" : "false", line->time->nanoseconds);
    if (line->time->cycles)
        printf(", \"cycles\": %.0f", line->time->cycles);
    if (line->paper_cycles)
        printf(", \"paper_cycles\": %u", line->paper_cycles);
    if (line->against)
        printf(", \"ratio\": %.2f, \"ratio_to\": \"%s\"", ratio_of(line), line->ratio_to);
    puts("}");
}

void report(const settings *options, const figure *line) {
    if (options->json) {
        report_json(line);
        return;
    }
    char operation[32];
    snprintf(operation, sizeof operation, strcmp(line->section, "batch") ? "%s" : "%s, batch",
             line->operation);
    printf("%-10s %-13s %-16s %-9s %11.1f %10.0f", line->subject, operation, line->method,
           line->backend, line->time->nanoseconds, line->time->cycles);
    if (line->paper_cycles)
        printf(" %9u", line->paper_cycles);
    if (line->against)
        printf("%*s  %5.2f x %s", line->paper_cycles ? 0 : 10, "", ratio_of(line), line->ratio_to);
    putchar('\n');
}

void fail(const char *subject, const char *problem) {
    fprintf(stderr, "kleinian-bench: %s: %s\n", subject, problem);
    exit(1);
}

void fill_randomly(void *memory, size_t len) {
    static uint64_t state = 1;
    for (uint8_t *byte = memory; len--; byte++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        *byte = (uint8_t)(state >> 56);
    }
}
