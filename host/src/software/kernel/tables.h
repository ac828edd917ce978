/* Table look-ups. All but map_vartime touch the same memory whatever the index. */

typedef int32_t flags __attribute__((vector_size(16)));

/* Counts down in a vector, which is cheaper than moving a mask into one for each entry. */
INLINE kln_block next_mask(flags *left) {
    flags here = *left;
    *left -= 1;
    return (kln_block)((*left & ~here) >> 31);
}

INLINE void gather(kln_fe *r, const kln_fe *table, int width, size_t count, size_t index) {
    kln_block sum[3 * BLOCKS];
    UNROLLED_FOR (int i = 0; i < width * BLOCKS; i++) {
        sum[i] = (kln_block){0};
    }
    for (flags left = (flags){0} + (int32_t)index; count; count--, table += width) {
        kln_block mask = next_mask(&left);
        UNROLLED_FOR (int i = 0; i < width * BLOCKS; i++) {
            sum[i] ^= table[i / BLOCKS].block[i % BLOCKS] & mask;
        }
    }
    UNROLLED_FOR (int i = 0; i < width * BLOCKS; i++) {
        r[i / BLOCKS].block[i % BLOCKS] = sum[i];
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
    for (flags left = (flags){0} + (int32_t)index; count; count--, table++) {
        kln_block mask = next_mask(&left);
        UNROLLED_FOR (int i = 0; i < BLOCKS; i++) {
            table->x.block[i] = (table->x.block[i] & ~mask) | (p->x.block[i] & mask);
            table->z.block[i] = (table->z.block[i] & ~mask) | (p->z.block[i] & mask);
            table->u.block[i] = (table->u.block[i] & ~mask) | (p->u.block[i] & mask);
        }
    }
}

/* Rows 1, 2, 4 and 8 of a nibble's sixteen are the images of its single bits. */
static void map(kln_fe *r, const kln_fe *a, const kln_block *table) {
    kln_block sum[BLOCKS] = {{0}};
    for (int half = 0; half < 2 * WORDS; half++) {
        kln_block bits = (kln_block)((flags){0} + (int32_t)(a->word[half / 2] >> half % 2 * 32));
        for (int nibble = 0; nibble < 8; nibble++, bits >>= 4, table += 16 * BLOCKS) {
            UNROLLED_FOR (int bit = 0; bit < 4; bit++) {
                kln_block mask = (kln_block)((flags)(bits << (31 - bit)) >> 31);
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
    for (int word = 0; word < WORDS; word++) {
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
