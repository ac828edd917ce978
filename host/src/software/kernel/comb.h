/* The left-to-right comb of Lopez and Dahab, with Negre and Robert's fused forms: AB, AC share a
 * table, and AB + CD share the shifts. The table is indexed by data, so it serves public values
 * only. Operands have n words, and products 2n. */

#define COMB_MAX_WORDS 9

typedef struct {
    uint64_t row[16][COMB_MAX_WORDS + 1];
} comb_table;

INLINE void comb_prepare(comb_table *table, const uint64_t *a, int n) {
    UNROLLED_FOR (int i = 0; i <= n; i++) {
        table->row[0][i] = 0;
        table->row[1][i] = i < n ? a[i] : 0;
    }
    for (int u = 2; u < 16; u += 2) {
        const uint64_t *half = table->row[u / 2];
        UNROLLED_FOR (int i = 0; i <= n; i++) {
            uint64_t twice = half[i] << 1 | (i ? half[i - 1] >> 63 : 0);
            table->row[u][i] = twice;
            table->row[u + 1][i] = twice ^ table->row[1][i];
        }
    }
}

/* ab, plus cd unless c is null. */
INLINE void comb_sweep(uint64_t *product, const comb_table *a, const uint64_t *b,
                       const comb_table *c, const uint64_t *d, int n) {
    uint64_t sum[2 * COMB_MAX_WORDS] = {0};
    for (int shift = 60; shift >= 0; shift -= 4) {
        UNROLLED_FOR (int i = 2 * n - 1; i >= 0; i--) {
            sum[i] = sum[i] << 4 | (i ? sum[i - 1] >> 60 : 0);
        }
        for (int term = 0; term < (c ? 2 : 1); term++) {
            const comb_table *table = term ? c : a;
            const uint64_t *digits = term ? d : b;
            UNROLLED_FOR (int j = 0; j < n; j++) {
                const uint64_t *row = table->row[digits[j] >> shift & 15];
                UNROLLED_FOR (int i = 0; i <= n; i++) {
                    sum[i + j] ^= row[i];
                }
            }
        }
    }
    UNROLLED_FOR (int i = 0; i < 2 * n; i++) {
        product[i] = sum[i];
    }
}
