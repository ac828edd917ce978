/* Scalar multiplication through the public API, point checks and the affine result included. */
#include <string.h>

#include "bench.h"
#include "openssl.h"

typedef struct {
    const kln_curve *curve;
    kln_point p;
    uint8_t scalars[SCALARS][KLN_MAX_FIELD_BYTES];
} workload;

typedef enum { VARIABLE, FIXED, DOUBLE, UNCHECKED } operation;
static const char *const operation_names[] = {"kP", "kG", "uG+vP", "kP+order"};

typedef struct {
    const workload *work;
    kln_engine *engine;
    operation what;
    const char *method;
    bool constant_time;
} product;

static kln_point compute(const product *one, size_t index) {
    const workload *work = one->work;
    const kln_curve *curve = work->curve;
    const uint8_t *k = work->scalars[index % SCALARS], *v = work->scalars[(index + 1) % SCALARS];
    size_t len = kln_curve_field_bytes(curve);
    kln_point out = work->p;
    if (one->what == UNCHECKED)
        out.checked = 0;
    kln_status status;
    if (one->what == FIXED)
        status = kln_mul_base_method(one->engine, curve, &out, k, len, one->method);
    else if (one->what == DOUBLE)
        status = kln_double_mul_method(one->engine, curve, &out, k, len, kln_curve_generator(curve),
                                       v, len, &out, one->method);
    else
        status = kln_mul_method(one->engine, curve, &out, k, len, &out, one->method);
    if (status)
        fail(one->method, kln_status_string(status));
    return out;
}

static void multiply(const void *argument, size_t first, size_t count) {
    for (size_t i = first; i < first + count; i++)
        compute(argument, i);
}

/* Scalars stay below n, so that OpenSSL has none to reduce. */
static void prepare(workload *work, const kln_curve *curve) {
    size_t len = kln_curve_field_bytes(curve);
    work->curve = curve;
    fill_randomly(work->scalars, sizeof work->scalars);
    for (size_t i = 0; i < SCALARS; i++)
        for (size_t bit = kln_curve_order_bits(curve) - 1; bit < 8 * len; bit++)
            work->scalars[i][len - 1 - bit / 8] &= ~(1 << bit % 8);
    kln_mul_base(kln_backend_at(0), curve, &work->p, work->scalars[SCALARS - 1], len);
}

/* A method with no tables for G and no joint form takes the time that it takes for kP, and so do
 * the other widths of one that has them. */
static bool is_distinct(operation what, const char *method, unsigned flags) {
    if (what == UNCHECKED || !(flags & KLN_METHOD_MUL << what))
        return false;
    if (what == VARIABLE || !(flags & KLN_METHOD_MUL))
        return true;
    return strstr(method, what == FIXED ? "tnaf" : "naf") && !strstr(method, "-w");
}

static size_t add_engines(const settings *options, product *products, product one) {
    for (size_t i = 0; i < options->engine_count; i++) {
        products[i] = one;
        products[i].engine = options->engines[i];
    }
    return options->engine_count;
}

/* The first are kln_mul on each engine. */
static size_t list_products(const settings *options, const workload *work, product *products) {
    size_t count = 0;
    for (operation what = VARIABLE; what <= (work->p.checked ? UNCHECKED : DOUBLE); what++) {
        if (what != DOUBLE)
            count += add_engines(options, products + count, (product){work, 0, what, "secret", 1});
        if (what != UNCHECKED)
            count += add_engines(options, products + count, (product){work, 0, what, "public", 0});
        const char *name;
        unsigned flags;
        for (size_t i = 0; options->every_method &&
                           (name = kln_method_at(options->engines[0], work->curve, i, &flags));
             i++) {
            product one = {work, NULL, what, name, flags & KLN_METHOD_CONSTANT_TIME};
            if (is_distinct(what, name, flags))
                count += add_engines(options, products + count, one);
        }
    }
    return count;
}

static void compare_results(const openssl_products *openssl, const product *one) {
    uint8_t theirs[KLN_MAX_POINT_BYTES], ours[KLN_MAX_POINT_BYTES];
    size_t len = sizeof ours;
    kln_point result = compute(one, 0);
    if (kln_point_encode(one->work->curve, ours, &len, &result, false) ||
        openssl_result(openssl, theirs) != len || memcmp(ours, theirs, len))
        fail(one->method, "the result differs from OpenSSL's");
}

void bench_products(const settings *options, const kln_curve *curve, double ratios[MAX_ENGINES]) {
    /* OpenSSL lacks the research curve; K-283 has about its strength. */
    static workload work, stand_in;
    prepare(&work, curve);
    workload *baseline = kln_curve_oid(curve) ? &work : &stand_in;
    if (baseline != &work)
        prepare(baseline, kln_curve_by_name("K-283"));
    openssl_products openssl;
    bool compared = openssl_open(&openssl, baseline->curve, &baseline->p, baseline->scalars);

    product products[MAX_TIMED];
    timed cases[MAX_TIMED];
    size_t count = list_products(options, &work, products);
    if (compared)
        openssl_multiply(&openssl, 0, 1);
    for (size_t i = 0; i < count; i++) {
        if (compared && baseline == &work && products[i].what == VARIABLE)
            compare_results(&openssl, &products[i]);
        cases[i] = (timed){multiply, &products[i], 0, 0};
    }
    cases[count] = (timed){openssl_multiply, &openssl, 0, 0};
    time_interleaved(cases, count + compared, options->rounds);

    if (compared) {
        report(options, &(figure){"product", kln_curve_name(baseline->curve), "kP", "EC_POINT_mul",
                                  "OpenSSL", &cases[count], .constant_time = true});
        openssl_close(&openssl);
    }
    for (size_t i = 0; i < count; i++) {
        const product *one = &products[i];
        const char *name = kln_curve_name(curve);
        double ratio = compared ? cases[count].nanoseconds / cases[i].nanoseconds : 0;
        if (i < options->engine_count)
            ratios[i] = baseline == &work ? ratio : 0;
        report(options,
               &(figure){"product", name, operation_names[one->what], one->method,
                         kln_engine_name(one->engine), &cases[i], ratio,
                         baseline == &work ? "OpenSSL" : "OpenSSL on K-283",
                         one->what == VARIABLE ? paper_product_cycles(name, one->method) : 0,
                         one->constant_time});
    }
}
