/* kleinian-bench: the software engine's speed, beside OpenSSL's in the same process. */
#include <dlfcn.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

#define MAX_CURVES 32

static const char usage[] =
    "usage: kleinian-bench [OPTION]...\n"
    "  --curve C       only this curve, which may be repeated; the default is all\n"
    "  --backend B     only this back end; the default is all that run here\n"
    "  --quick         fewer rounds, and only the methods \"secret\" and \"public\"\n"
    "  --provider DIR  also time OpenSSL with the kleinian.so in this folder\n"
    "  --against FILE  also time this libkleinian.so, such as an earlier release's\n"
    "  --studies       instead, compare the reductions and the fused products\n"
    "  --json          one object a line\n";

static _Noreturn void refuse(const char *problem, const char *name) {
    fprintf(stderr, "kleinian-bench: %s: %s\n%s", problem, name, usage);
    exit(2);
}

static void summarize(const settings *options, double ratios[][MAX_ENGINES], size_t curves) {
    for (size_t engine = 0; engine < options->engine_count; engine++) {
        double logarithms = 0, least = INFINITY;
        unsigned count = 0;
        for (size_t i = 0; i < curves; i++) {
            if (ratios[i][engine]) {
                logarithms += log(ratios[i][engine]);
                least = fmin(least, ratios[i][engine]);
                count++;
            }
        }
        if (!count)
            return;
        printf(
            options->json
                ? "{\"section\": \"summary\", \"backend\": \"%s\", \"curves\": %u, "
                  "\"geometric_mean\": %.2f, \"least\": %.2f}\n"
                : "kln_mul on %s against OpenSSL, curves: %u, geometric mean: %.2f, least: %.2f\n",
            kln_engine_name(options->engines[engine]), count, exp(logarithms / count), least);
    }
}

static const library *load_build(const char *path) {
    static library build;
    void *handle = dlopen(path, RTLD_NOW);
#define RESOLVE(name) (*(void **)&build.name = dlsym(handle, "kln_" #name))
    if (!handle || !RESOLVE(backend_by_name) || !RESOLVE(curve_by_name) || !RESOLVE(mul_method) ||
        !RESOLVE(mul_base_method) || !RESOLVE(double_mul_method))
        refuse("cannot load the other build", dlerror());
    return &build;
}

/* Sets each engine's ratio of kln_mul to OpenSSL, or 0 if there is nothing to compare with. */
static void bench_curve(const settings *options, const kln_curve *curve,
                        double ratios[MAX_ENGINES]) {
    static workload work;
    static plan all;
    all.case_count = all.line_count = 0;
    prepare_workload(&work, curve);
    const timed *kg = plan_products(&all, options, &work);
    if (kln_curve_oid(curve))
        plan_protocols(&all, options, &work, kg);
    plan_run(&all, options);

    for (const figure *line = all.lines; line < all.lines + all.line_count; line++)
        if (!strcmp(line->section, "product") && !strcmp(line->operation, "kP") &&
            !strcmp(line->method, "secret"))
            *ratios++ = line->against && kln_curve_oid(curve) ? ratio_of(line) : 0;
}

static void bench_curves(settings *options, const kln_curve **curves, size_t count,
                         const char *provider) {
    const char *version = openssl_load();
    if (provider && !(options->provider = openssl_load_provider(provider)))
        refuse("no provider loads from this folder", provider);
    if (!version)
        fputs("kleinian-bench: no libcrypto to compare with; set KLEINIAN_LIBCRYPTO\n", stderr);
    else
        printf(options->json ? "{\"section\": \"baseline\", \"version\": \"%s\"}\n" : "%s\n",
               version);

    report_heading(options, "Field operations");
    for (size_t i = 0; i < count; i++)
        if (i == 0 || kln_curve_degree(curves[i]) != kln_curve_degree(curves[i - 1]))
            bench_field(options, curves[i]);

    double ratios[MAX_CURVES][MAX_ENGINES];
    for (size_t i = 0; i < count; i++) {
        report_heading(options, kln_curve_name(curves[i]));
        bench_curve(options, curves[i], ratios[i]);
    }
    if (!options->json)
        putchar('\n');
    summarize(options, ratios, count);
}

int main(int argc, char **argv) {
    static const struct option flags[] = {
        {"curve", required_argument, NULL, 'c'},
        {"backend", required_argument, NULL, 'b'},
        {"quick", no_argument, NULL, 'q'},
        {"provider", required_argument, NULL, 'p'},
        {"against", required_argument, NULL, 'a'},
        {"studies", no_argument, NULL, 's'},
        {"json", no_argument, NULL, 'j'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    settings options = {.rounds = MAX_ROUNDS, .every_method = true};
    const kln_curve *curves[MAX_CURVES];
    const char *backend = getenv("KLEINIAN_BACKEND"), *provider = NULL;
    size_t count = 0;
    bool studies = false;
    for (int flag; (flag = getopt_long(argc, argv, "h", flags, NULL)) != -1;) {
        switch (flag) {
        case 'c':
            if (count == MAX_CURVES)
                refuse("too many curves", optarg);
            if (!(curves[count++] = kln_curve_by_name(optarg)))
                refuse("unknown curve", optarg);
            break;
        case 'b':
            backend = optarg;
            break;
        case 'q':
            options.rounds = 7;
            options.every_method = false;
            break;
        case 'p':
            provider = optarg;
            break;
        case 'a':
            options.other_build = load_build(optarg);
            break;
        case 's':
            studies = true;
            break;
        case 'j':
            options.json = true;
            break;
        default:
            fputs(usage, flag == 'h' ? stdout : stderr);
            return flag == 'h' ? 0 : 2;
        }
    }
    if (optind < argc)
        refuse("unexpected argument", argv[optind]);

    if (backend && *backend) {
        if (!(options.engines[options.engine_count++] = kln_backend_by_name(backend)))
            refuse("no such back end on this processor", backend);
    } else {
        for (size_t i = 0; i < MAX_ENGINES && kln_backend_at(i); i++)
            options.engines[options.engine_count++] = kln_backend_at(i);
    }
    if (!count) {
        while ((curves[count] = kln_curve_at(count)))
            count++;
        curves[count++] = kln_curve_by_name("k4-149");
    }

    if (studies)
        bench_studies(&options);
    else
        bench_curves(&options, curves, count, provider);
    return 0;
}
