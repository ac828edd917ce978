/* What the test programs share. Each takes a back end's name, and prints the one that it ran. */
#include <kleinian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(3)))

enum { EXIT_NO_BACKEND = 77 };

static inline kln_engine *open_backend(const char *name) {
    kln_engine *engine = kln_backend_by_name(name);
    if (!engine)
        exit(EXIT_NO_BACKEND);
    return engine;
}

/* The SEC 2 curves of this build, and then k4-149. */
static inline const kln_curve *curve_at(size_t index) {
    if (kln_curve_at(index))
        return kln_curve_at(index);
    return kln_curve_at(index - 1) ? kln_curve_by_name("k4-149") : NULL;
}

/* Enough for every use of the lanes, and odd, so that one lane has no request of its own. Random
 * curves use them from two requests on. */
enum { MOST_REQUESTS = 49 };

static inline size_t batch_size(const kln_curve *curve) {
    return kln_curve_is_koblitz(curve) ? MOST_REQUESTS : 3;
}

static inline void fill_with_generator(kln_point *points, const kln_curve *curve) {
    for (size_t i = 0; i < batch_size(curve); i++)
        points[i] = *kln_curve_generator(curve);
}

static inline void fill(uint8_t *bytes, size_t len, uint64_t seed) {
    while (len--) {
        seed = seed * 6364136223846793005u + 1442695040888963407u;
        *bytes++ = (uint8_t)(seed >> 56);
    }
}

/* Makes random strings of the order's width into private keys. */
static inline void shorten_keys(uint8_t *keys, const kln_curve *curve) {
    for (size_t i = 0; i < batch_size(curve); i++)
        keys[i * kln_curve_order_bytes(curve)] = 0;
}
