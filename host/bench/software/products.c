/* Scalar multiplication through the public API, point checks and the affine result included. */
#include <string.h>

#include "bench.h"

typedef enum { VARIABLE, FIXED, DOUBLE, UNCHECKED } operation;
static const char *const operation_names[] = {"kP", "kG", "uG+vP", "kP+order"};

typedef struct {
    const workload *work;
    kln_engine *engine;
    operation what;
    const char *method;
    bool constant_time;
    const library *build;
    const kln_curve *curve; /* as that build knows it */
} product;

static const library this_build = {kln_backend_by_name, kln_curve_by_name, kln_mul_method,
                                   kln_mul_base_method, kln_double_mul_method};

/* What the plan points to. */
static product products[MAX_TIMED];

static kln_point compute(const product *one, size_t index) {
    const workload *work = one->work;
    const uint8_t *k = work->scalars[index % SCALARS], *v = work->scalars[(index + 1) % SCALARS];
    size_t len = kln_curve_field_bytes(work->curve);
    kln_point out = work->p;
    if (one->what == UNCHECKED)
        out.checked = 0;
    kln_status status;
    if (one->what == FIXED)
        status = one->build->mul_base_method(one->engine, one->curve, &out, k, len, one->method);
    else if (one->what == DOUBLE)
        status = one->build->double_mul_method(one->engine, one->curve, &out, k, len,
                                               kln_curve_generator(work->curve), v, len, &out,
                                               one->method);
    else
        status = one->build->mul_method(one->engine, one->curve, &out, k, len, &out, one->method);
    if (status)
        fail(one->method, kln_status_string(status));
    return out;
}

static void multiply(const void *argument, size_t first, size_t count) {
    for (size_t i = first; i < first + count; i++)
        compute(argument, i);
}

static void compute_batch(const product *one, kln_point out[BATCH]) {
    const workload *work = one->work;
    kln_status status = kln_mul_batch(one->engine, one->curve, out, NULL, work->batch_scalars,
                                      kln_curve_field_bytes(one->curve),
                                      one->what == FIXED ? NULL : work->points, BATCH, one->method);
    if (status)
        fail(one->method, kln_status_string(status));
}

static void multiply_batches(const void *argument, size_t first, size_t count) {
    kln_point out[BATCH];
    for ((void)first; count--;)
        compute_batch(argument, out);
}

void prepare_workload(workload *work, const kln_curve *curve) {
    size_t len = kln_curve_field_bytes(curve);
    work->curve = curve;
    fill_randomly(work->scalars, sizeof work->scalars);
    for (size_t i = 0; i < SCALARS; i++)
        for (size_t bit = kln_curve_order_bits(curve) - 1; bit < 8 * len; bit++)
            work->scalars[i][len - 1 - bit / 8] &= ~(1 << bit % 8);
    for (size_t i = 0; i < BATCH; i++) {
        memcpy(work->batch_scalars + i * len, work->scalars[i], len);
        kln_mul_base(kln_backend_at(0), curve, &work->points[i], work->scalars[i], len);
    }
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

/* OpenSSL's kP, and whether it is on the same curve. */
typedef struct {
    const timed *time;
    const char *name;
    const openssl_products *same_curve;
} yardstick;

static void require_same(const product *one, const kln_point *a, const kln_point *b) {
    if (memcmp(a, b, sizeof *a))
        fail(one->method, "two ways give different results");
}

static void compare_with_openssl(const openssl_products *openssl, const product *one) {
    uint8_t theirs[KLN_MAX_POINT_BYTES], ours[KLN_MAX_POINT_BYTES];
    size_t len = sizeof ours;
    kln_point result = compute(one, 0);
    if (kln_point_encode(one->curve, ours, &len, &result, false) ||
        openssl_result(openssl, theirs) != len || memcmp(ours, theirs, len))
        fail(one->method, "the result differs from OpenSSL's");
}

static const timed *add_case(plan *all, timed_work *run, const product *one, unsigned requests) {
    products[all->case_count] = *one;
    return plan_case(all, run, &products[all->case_count], requests);
}

static figure line_of(const char *section, const product *one, const timed *time,
                      const timed *against, const char *ratio_to) {
    return (figure){section,
                    kln_curve_name(one->work->curve),
                    operation_names[one->what],
                    one->method,
                    kln_engine_name(one->engine),
                    time,
                    against,
                    ratio_to,
                    .constant_time = one->constant_time};
}

static const timed *add_single(plan *all, const yardstick *openssl, const product *one) {
    if (openssl->same_curve && one->what == VARIABLE)
        compare_with_openssl(openssl->same_curve, one);
    const timed *time = add_case(all, multiply, one, 1);
    figure line = line_of("product", one, time, openssl->time, openssl->name);
    if (one->what == VARIABLE)
        line.paper_cycles = paper_product_cycles(line.subject, one->method);
    plan_line(all, line);
    return time;
}

static void add_batch(plan *all, const yardstick *openssl, const product *one) {
    kln_point out[BATCH], single;
    compute_batch(one, out);
    for (size_t i = 0; i < BATCH; i++) {
        const kln_point *p =
            one->what == FIXED ? kln_curve_generator(one->curve) : &one->work->points[i];
        kln_mul_vartime(kln_backend_at(0), one->curve, &single, one->work->scalars[i],
                        kln_curve_field_bytes(one->curve), p);
        require_same(one, &out[i], &single);
    }
    const timed *time = add_case(all, multiply_batches, one, BATCH);
    plan_line(all, line_of("batch", one, time, openssl->time, openssl->name));
}

static void add_other_build(plan *all, const library *build, const product *one,
                            const timed *ours) {
    product other = *one;
    other.build = build;
    other.engine = build->backend_by_name(kln_engine_name(one->engine));
    other.curve = build->curve_by_name(kln_curve_name(one->curve));
    if (!other.engine || !other.curve)
        return;
    kln_point results[] = {compute(one, 0), compute(&other, 0)};
    require_same(one, &results[0], &results[1]);
    const timed *theirs = add_case(all, multiply, &other, 1);
    plan_line(all, line_of("builds", one, ours, theirs, "the other build"));
}

/* OpenSSL lacks the research curve; K-283 has about its strength. */
static yardstick add_openssl(plan *all, const workload *work) {
    static openssl_products openssl;
    static workload stand_in;
    bool standard = kln_curve_oid(work->curve);
    if (!standard) {
        prepare_workload(&stand_in, kln_curve_by_name("K-283"));
        work = &stand_in;
    }
    openssl_close(&openssl);
    if (!openssl_open(&openssl, work->curve, &work->p, work->scalars[0]))
        return (yardstick){0};
    openssl_multiply(&openssl, 0, 1);
    const timed *time = plan_case(all, openssl_multiply, &openssl, 1);
    plan_line(all, (figure){"product", kln_curve_name(work->curve), "kP", "EC_POINT_mul", "OpenSSL",
                            time, .constant_time = true});
    return (yardstick){time, standard ? "OpenSSL" : "OpenSSL on K-283", standard ? &openssl : NULL};
}

/* One method on each engine. "secret" and "public" also run in a batch and on the other build.
 * Returns the case of the first engine. */
static const timed *add_method(plan *all, const settings *options, const yardstick *openssl,
                               product one, bool by_default) {
    const timed *times[MAX_ENGINES] = {NULL};
    for (size_t i = 0; i < options->engine_count; i++) {
        one.engine = options->engines[i];
        times[i] = add_single(all, openssl, &one);
        if (by_default && one.what <= FIXED)
            add_batch(all, openssl, &one);
        if (by_default && options->other_build)
            add_other_build(all, options->other_build, &one, times[i]);
    }
    return times[0];
}

const timed *plan_products(plan *all, const settings *options, const workload *work) {
    yardstick openssl = add_openssl(all, work);
    const timed *kg = NULL;
    for (operation what = VARIABLE; what <= (work->p.checked ? UNCHECKED : DOUBLE); what++) {
        product one = {work, NULL, what, "secret", true, &this_build, work->curve};
        const timed *time = what == DOUBLE ? NULL : add_method(all, options, &openssl, one, true);
        kg = what == FIXED ? time : kg;
        one.method = "public", one.constant_time = false;
        if (what != UNCHECKED)
            add_method(all, options, &openssl, one, true);
        unsigned flags;
        for (size_t i = 0; options->every_method &&
                           (one.method = kln_method_at(options->engines[0], one.curve, i, &flags));
             i++) {
            one.constant_time = flags & KLN_METHOD_CONSTANT_TIME;
            if (is_distinct(what, one.method, flags))
                add_method(all, options, &openssl, one, false);
        }
    }
    return kg;
}
