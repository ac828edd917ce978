/* Products of polynomials whose coefficients are words.
 *
 * Operand i holds word i of both factors, so that one XOR forms both of Karatsuba's sums. Column k
 * of a product is 128 bits wide and starts at word k: neighbours overlap until they are merged.
 */

#define MAX_PART 5

INLINE vec cross(vec both) {
    return CLMUL(both, 0, both, 1);
}

/* One level over n words: n(n + 1)/2 multiplications for 2n - 1 columns. */
INLINE void karatsuba_flat(vec *column, const vec *operand, int n) {
    vec diagonal[MAX_PART], rising = ZERO, falling = ZERO;
    UNROLLED_FOR (int i = 0; i < n; i++) {
        diagonal[i] = cross(operand[i]);
        column[i] = rising ^= diagonal[i];
    }
    UNROLLED_FOR (int i = n - 1; i > 0; i--) {
        column[n - 1 + i] = falling ^= diagonal[i];
    }
    UNROLLED_FOR (int i = 0; i < n; i++) {
        UNROLLED_FOR (int j = 0; j < n; j++) {
            if (i < j)
                column[i + j] ^= cross(operand[i] ^ operand[j]);
        }
    }
}

/* Two levels, the outer over parts of `size` words. Adds to 2n columns. */
INLINE void karatsuba(vec *column, const vec *operand, int n, int size) {
    const int parts = (n + size - 1) / size;
    UNROLLED_FOR (int i = 0; i < parts; i++) {
        UNROLLED_FOR (int j = 0; j < parts; j++) {
            if (j < i)
                continue;
            vec sum[MAX_PART], product[2 * MAX_PART];
            UNROLLED_FOR (int k = 0; k < size; k++) {
                sum[k] = i * size + k < n ? operand[i * size + k] : ZERO;
                sum[k] ^= j > i && j * size + k < n ? operand[j * size + k] : ZERO;
            }
            const int length = n - i * size < size ? n - i * size : size;
            if (length == size)
                karatsuba_flat(product, sum, size);
            else
                karatsuba_flat(product, sum, n % size);
            /* A product of one part also corrects each sum that has this part in it. */
            UNROLLED_FOR (int other = 0; other < parts; other++) {
                UNROLLED_FOR (int k = 0; k < 2 * size - 1; k++) {
                    const int place = (i + other) * size + k;
                    if ((i == j || other == j) && k < 2 * length - 1 && place < 2 * n - 1)
                        column[place] ^= product[k];
                }
            }
        }
    }
}
