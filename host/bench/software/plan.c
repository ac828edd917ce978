#include <assert.h>

#include "bench.h"

const timed *plan_case(plan *all, timed_work *run, const void *argument, unsigned requests) {
    assert(all->case_count < MAX_TIMED);
    all->requests[all->case_count] = requests;
    all->cases[all->case_count] = (timed){run, argument, 0, 0};
    return &all->cases[all->case_count++];
}

void plan_line(plan *all, figure line) {
    assert(all->line_count < sizeof all->lines / sizeof line);
    all->lines[all->line_count++] = line;
}

void plan_run(plan *all, const settings *options) {
    time_interleaved(all->cases, all->case_count, options->rounds);
    for (size_t i = 0; i < all->case_count; i++) {
        all->cases[i].nanoseconds /= all->requests[i];
        all->cases[i].cycles /= all->requests[i];
    }
    for (size_t i = 0; i < all->line_count; i++)
        report(options, &all->lines[i]);
}
