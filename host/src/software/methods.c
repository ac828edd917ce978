/* Every method by name. "secret" and "public" take the first that fits, so each list is in the
 * order of speed that `make bench` shows. */
#include "software/methods.h"

enum {
    SECRET = KLN_METHOD_CONSTANT_TIME,
    BASE = KLN_METHOD_MUL_BASE,
    DOUBLE = KLN_METHOD_DOUBLE_MUL,
    ALL = KLN_METHOD_MUL | BASE | DOUBLE,
};

#define LADDER {{"ladder", SECRET | ALL, 0}, kln_ladder, NULL, {0}}
#define END {{NULL, 0, 0}, NULL, NULL, {0}}

#if KLN_FULL

/* In uP + vQ, the comb leaves a point other than G to the ladder. */
#define COMB {{"comb", SECRET | BASE | DOUBLE, 0}, kln_comb, NULL, {0}}
#define NAF(name, use_kim_kim)                                                                     \
    {                                                                                              \
        {name, ALL, 0}, NULL, kln_naf, {                                                           \
            .kim_kim = use_kim_kim                                                                 \
        }                                                                                          \
    }
#define KLEINIAN {{"kleinian", KLN_METHOD_MUL | BASE, 0}, kln_kleinian, NULL, {0}}
#define TNAF(name, w, s)                                                                           \
    {                                                                                              \
        {name, ALL, 0}, NULL, kln_tnaf, {                                                          \
            .width = w, .streams = s                                                               \
        }                                                                                          \
    }
#define BASE_TNAF {{"tnaf-base", BASE, 0}, NULL, kln_tnaf, {.width = 5, .streams = 4}}
#define BASE_REGULAR(w)                                                                            \
    {                                                                                              \
        {"regular-base", SECRET | BASE, 0}, kln_regular_base, NULL, {                              \
            .width = w                                                                             \
        }                                                                                          \
    }
#define LEFT(name, w)                                                                              \
    {                                                                                              \
        {name, SECRET | ALL, 0}, kln_regular_left_to_right, NULL, {                                \
            .width = w                                                                             \
        }                                                                                          \
    }
#define RIGHT(name, w)                                                                             \
    {                                                                                              \
        {name, SECRET | ALL, 0}, kln_regular_right_to_left, NULL, {                                \
            .width = w                                                                             \
        }                                                                                          \
    }

#define TWO_STREAMS {{"regular-s2", SECRET | ALL, 0}, kln_regular_two_streams, NULL, {0}}
#define KIM_KIM NAF("naf-kk", true)
#define LOPEZ_DAHAB NAF("naf-ld", false)

/* The ladder wins with a carry-less multiplier. Without one, the NAF's comb products win from this
 * degree on, in the formulas that suit the curve's a. */
#ifdef __SIZEOF_INT128__
enum { NAF_DEGREE = 256 };
#else
enum { NAF_DEGREE = 1 };
#endif

static const kln_software_method random_curves[] = {COMB, LADDER, KIM_KIM, LOPEZ_DAHAB, END};
static const kln_software_method portable_a_one[] = {COMB, KIM_KIM, LOPEZ_DAHAB, LADDER, END};
static const kln_software_method portable_any_a[] = {COMB, LOPEZ_DAHAB, KIM_KIM, LADDER, END};

#define KOBLITZ(first, second)                                                                     \
    BASE_TNAF, BASE_REGULAR(7), KLEINIAN, TNAF("tnaf-s2", 5, 2), TNAF("tnaf-s3", 5, 3),            \
        TNAF("tnaf-s4", 5, 4), TNAF("tnaf", 5, 1), TNAF("tnaf-w6", 6, 1), TNAF("tnaf-w4", 4, 1),   \
        TNAF("tnaf-w3", 3, 1), TNAF("tnaf-w2", 2, 1), first, second, RIGHT("regular-rtl", 5),      \
        LEFT("regular-w6", 6), LEFT("regular-w4", 4), LADDER, END

/* Two streams pay for their join where each has a lane. */
static const kln_software_method koblitz_one_lane[] = {KOBLITZ(LEFT("regular", 5), TWO_STREAMS)};
static const kln_software_method koblitz_two_lanes[] = {KOBLITZ(TWO_STREAMS, LEFT("regular", 5))};

static const kln_software_method koblitz4_curves[] = {
    BASE_REGULAR(4),
    LEFT("regular-w3", 3),
    RIGHT("regular-w3-rtl", 3),
    LEFT("regular-w4", 4),
    RIGHT("regular-w2-rtl", 2),
    LEFT("regular-w2", 2),
    RIGHT("regular-w4-rtl", 4),
    LADDER,
    END,
};

static const kln_software_method *list_for(const kln_backend *backend, const kln_curve *curve) {
    if (curve->family == KLN_FAMILY_KOBLITZ4)
        return koblitz4_curves;
    if (curve->family == KLN_FAMILY_KOBLITZ)
        return backend->lanes == 2 ? koblitz_two_lanes : koblitz_one_lane;
    if (backend->carryless || curve->m < NAF_DEGREE)
        return random_curves;
    return kln_groups[curve->index]->coefficients.a.kind == KLN_ONE ? portable_a_one
                                                                    : portable_any_a;
}

#else

static const kln_software_method *list_for(const kln_backend *backend, const kln_curve *curve) {
    static const kln_software_method only_ladder[] = {LADDER, END};
    (void)backend;
    (void)curve;
    return only_ladder;
}

#endif

const kln_method *kln_software_method_at(kln_engine *engine, const kln_curve *curve, size_t index) {
    const kln_software_method *method = list_for((const kln_backend *)engine, curve);
    for (; index && method->method.name; index--)
        method++;
    return method->method.name ? &method->method : NULL;
}
