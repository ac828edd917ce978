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

static inline void fill(uint8_t *bytes, size_t len, uint64_t seed) {
    while (len--) {
        seed = seed * 6364136223846793005u + 1442695040888963407u;
        *bytes++ = (uint8_t)(seed >> 56);
    }
}
