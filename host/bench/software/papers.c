/* Published cycle counts. They come from other processors, and are shown only for scale. */
#include <string.h>

#include "bench.h"

#define COUNT(array) (sizeof array / sizeof *array)

unsigned paper_field_cycles(unsigned degree, const char *operation) {
    static const char *const operations[] = {"square", "mul", "invert"};
    static const unsigned rows[][4] = {
        /* Bluhm and Gueron, Haswell. */
        {163, 21, 34, 4271},
        {193, 17, 37, 4122},
        {233, 18, 38, 6074},
        {239, 49, 67, 15349},
        {283, 27, 53, 11688},
        {409, 28, 97, 15182},
        {571, 61, 158, 37118},
        /* Oliveira, Lopez and Rodriguez-Henriquez, Haswell. */
        {298, 20, 60, 1894},
    };
    for (size_t row = 0; row < COUNT(rows); row++)
        for (size_t i = 0; i < COUNT(operations); i++)
            if (rows[row][0] == degree && !strcmp(operations[i], operation))
                return rows[row][1 + i];
    return 0;
}

unsigned paper_product_cycles(const char *curve, const char *method) {
    static const struct {
        const char *curve, *method;
        unsigned cycles;
    } rows[] = {
        /* Bluhm and Gueron, Haswell. */
        {"sect163k1", "ladder", 45642},
        {"sect163r1", "ladder", 49869},
        {"sect163r2", "ladder", 50127},
        {"sect193r1", "ladder", 73296},
        {"sect193r2", "ladder", 73442},
        {"sect233k1", "ladder", 81133},
        {"sect233r1", "ladder", 91372},
        {"sect239k1", "ladder", 144816},
        {"sect283k1", "ladder", 118120},
        {"sect283r1", "ladder", 134571},
        {"sect409k1", "ladder", 286090},
        {"sect409r1", "ladder", 325279},
        {"sect571k1", "ladder", 566257},
        {"sect571r1", "ladder", 659528},
        /* Negre and Robert, Core i5, with AB + CD. */
        {"sect233r1", "naf-kk", 176852},
        {"sect233r1", "naf-ld", 183770},
        {"sect409r1", "naf-kk", 778806},
        {"sect409r1", "naf-ld", 768711},
        /* Aranha, Faz-Hernandez, Lopez and Rodriguez-Henriquez, Sandy Bridge. */
        {"sect283k1", "public", 99000},
        /* Oliveira, Lopez and Rodriguez-Henriquez, Haswell, without the final inversion. */
        {"k4-149", "regular-w2", 95196},
        {"k4-149", "regular-w3", 68980},
        {"k4-149", "regular-w4", 85244},
    };
    for (size_t i = 0; i < COUNT(rows); i++)
        if (!strcmp(rows[i].curve, curve) && !strcmp(rows[i].method, method))
            return rows[i].cycles;
    return 0;
}
