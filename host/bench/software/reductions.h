/* Shift-and-add against multiply-and-add, after a product and in a run of squarings. */
#include "study.h"

#if CARRYLESS

#include "software/kernel/field.h"

INLINE void finish(uint64_t (*results)[16], const vec *value) {
    kln_fe first = {0}, second = {0};
    save(&first, &second, value);
    __builtin_memcpy(results[0], &first, 8 * WORDS);
    __builtin_memcpy(results[1], &second, 8 * WORDS * (LANES - 1));
}

INLINE void product(uint64_t (*results)[16], const kln_fe *in, reduction kind) {
    vec column[COLUMNS], value[BLOCKS];
    clear(column, COLUMNS);
    accumulate_lanes(column, &in[0], &in[1], &in[2], &in[3]);
    reduce_by(value, column, kind);
    finish(results, value);
}

INLINE void squares(uint64_t (*results)[16], const kln_fe *in, reduction kind) {
    vec value[BLOCKS];
    load(value, &in[0], &in[1]);
    for (volatile int left = 4; left; left--)
        square_by(value, kind);
    finish(results, value);
}

#define WAY(name, operation, kind)                                                                 \
    static void name(uint64_t (*results)[16], const kln_fe *in) {                                  \
        operation(results, in, kind);                                                              \
    }

WAY(product_shifting, product, SHIFT_AND_ADD)
WAY(product_multiplying, product, MULTIPLY_AND_ADD)
WAY(squares_shifting, squares, SHIFT_AND_ADD)
WAY(squares_multiplying, squares, MULTIPLY_AND_ADD)

const study STUDY = {
    "reduction",
    BACKEND_NAME,
    DEGREE,
    WORDS,
    {
        {"mul", "shift-and-add", "multiply-and-add", product_shifting, product_multiplying, NULL},
        {"4 squarings", "shift-and-add", "multiply-and-add", squares_shifting, squares_multiplying,
         NULL},
    },
};

END_OF_TARGET

#else

const study STUDY = {.backend = ""};

#endif
