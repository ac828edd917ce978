/* Table look-ups. All but map_vartime touch the same memory whatever the index. */

typedef int32_t flags __attribute__((vector_size(16)));
typedef int32_t wide_flags __attribute__((vector_size(sizeof(vec))));

#ifdef __SSE2__
#define VECTOR_REGISTER "x"
#else
#define VECTOR_REGISTER "m"
#endif

/* All ones when `left` has counted down to zero. Counting in a vector is cheaper than moving a
 * mask into one for each entry. Where vectors may be emulated, a comparison could be a branch. */
INLINE vec next_mask(wide_flags *left) {
#ifdef BACKEND_PORTABLE
    vec mask = (vec)(((*left - 1) & ~*left) >> 31);
#else
    vec mask = (vec)(*left == 0);
#endif
    *left -= 1;
    KLN_CONCEAL(mask, VECTOR_REGISTER);
    return mask;
}

/* Entries of `width` elements. With two lanes, an odd element is loaded into both. */
INLINE void gather(kln_fe *r, const kln_fe *table, int width, size_t count, size_t index) {
    vec sum[3][BLOCKS] = {{ZERO}}, entry[BLOCKS];
    for (wide_flags left = (wide_flags){0} + (int32_t)index; count; count--, table += width) {
        vec mask = next_mask(&left);
        UNROLLED_FOR (int e = 0; e < width; e += LANES) {
            load(entry, &table[e], &table[e + 1 < width ? e + 1 : e]);
            UNROLLED_FOR (int i = 0; i < BLOCKS; i++) {
                sum[e][i] ^= entry[i] & mask;
            }
        }
    }
    UNROLLED_FOR (int e = 0; e < width; e += LANES) {
        save(&r[e], &r[e + 1 < width ? e + 1 : e], sum[e]);
    }
}

static void select_affine(kln_affine *r, const kln_affine *table, size_t count, size_t index) {
    gather((kln_fe *)r, (const kln_fe *)table, 2, count, index);
}

static void select_point(kln_projective *r, const kln_projective *table, size_t count,
                         size_t index) {
    gather((kln_fe *)r, (const kln_fe *)table, 3, count, index);
}

static void store_point(kln_projective *table, size_t count, size_t index,
                        const kln_projective *p) {
    for (wide_flags left = (wide_flags){0} + (int32_t)index; count; count--, table++) {
        kln_block mask = low_lane(next_mask(&left));
        UNROLLED_FOR (int i = 0; i < BLOCKS; i++) {
            table->x.block[i] = (table->x.block[i] & ~mask) | (p->x.block[i] & mask);
            table->z.block[i] = (table->z.block[i] & ~mask) | (p->z.block[i] & mask);
            table->u.block[i] = (table->u.block[i] & ~mask) | (p->u.block[i] & mask);
        }
    }
}

/* In the quadratic field, maps take elements of the base field: every other word. */
#ifdef QUADRATIC
#define MAP_STRIDE 2
#else
#define MAP_STRIDE 1
#endif

/* Rows 1, 2, 4 and 8 of a nibble's sixteen are the images of its single bits. */
static void map(kln_fe *r, const kln_fe *a, const kln_block *table) {
    kln_block sum[BLOCKS] = {{0}};
    for (int half = 0; half < 2 * WORDS / MAP_STRIDE; half++) {
        uint64_t word = a->word[half / 2 * MAP_STRIDE];
        kln_block bits = (kln_block)((flags){0} + (int32_t)(word >> half % 2 * 32));
        for (int nibble = 0; nibble < 8; nibble++, bits >>= 4, table += 16 * BLOCKS) {
            UNROLLED_FOR (int bit = 0; bit < 4; bit++) {
                kln_block mask = (kln_block)((flags)(bits << (31 - bit)) >> 31);
                KLN_CONCEAL(mask, VECTOR_REGISTER);
                UNROLLED_FOR (int i = 0; i < BLOCKS; i++) {
                    sum[i] ^= table[(BLOCKS << bit) + i] & mask;
                }
            }
        }
    }
    UNROLLED_FOR (int i = 0; i < BLOCKS; i++) {
        r->block[i] = sum[i];
    }
}

static void map_vartime(kln_fe *r, const kln_fe *a, const kln_block *table) {
    kln_block sum[BLOCKS] = {{0}};
    for (int word = 0; word < WORDS; word += MAP_STRIDE) {
        uint64_t bits = a->word[word];
        for (int nibble = 0; nibble < 16; nibble++, bits >>= 4, table += 16 * BLOCKS) {
            UNROLLED_FOR (int i = 0; i < BLOCKS; i++) {
                sum[i] ^= table[(bits & 15) * BLOCKS + i];
            }
        }
    }
    UNROLLED_FOR (int i = 0; i < BLOCKS; i++) {
        r->block[i] = sum[i];
    }
}
