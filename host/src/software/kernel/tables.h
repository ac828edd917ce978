/* Table look-ups. All but map_vartime touch the same memory whatever the index. */

typedef int32_t flags __attribute__((vector_size(16)));
typedef int32_t wide_flags __attribute__((vector_size(sizeof(vec))));

#ifdef __SSE2__
#define VECTOR_REGISTER "x"
#elif defined(__aarch64__)
#define VECTOR_REGISTER "w"
#else
#define VECTOR_REGISTER "m"
#endif

/* One number all over the first lane, and another over the second if there is one. */
INLINE wide_flags spread(int32_t low, int32_t high) {
#if LANES == 2
    return (wide_flags)JOIN((flags){0} + low, (flags){0} + high);
#else
    return (void)high, (flags){0} + low;
#endif
}

/* All ones when `left` has counted down to zero. Counting in a vector is cheaper than moving a
 * mask into one for each entry. Where vectors may be emulated, a comparison could be a branch. */
INLINE vec next_mask(wide_flags *left) {
#if !CARRYLESS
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
        kln_block mask = LOW_LANE(next_mask(&left));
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

/* Takes the two halves of 32 bits side by side, each from its top bit down. */
static void map(kln_fe *r, const kln_fe *a, const kln_block *table) {
    typedef vec __attribute__((may_alias)) table_vec;
    const table_vec *images = (const table_vec *)table;
    vec sum[BLOCKS] = {ZERO};
    for (int piece = 0; piece < 2 * WORDS / MAP_STRIDE; piece++) {
        uint32_t value = (uint32_t)(a->word[piece / 2 * MAP_STRIDE] >> piece % 2 * 32);
        vec bits[] = {(vec)spread((int32_t)(value << 16), (int32_t)value),
                      (vec)spread((int32_t)value, 0)};
        UNROLLED_FOR (int step = 0; step < 16; step++, images += 2 / LANES * BLOCKS) {
            UNROLLED_FOR (int half = 0; half < 2 / LANES; half++) {
                vec mask = (vec)((wide_flags)bits[half] >> 31);
                KLN_CONCEAL(mask, VECTOR_REGISTER);
                bits[half] += bits[half];
                UNROLLED_FOR (int i = 0; i < BLOCKS; i++) {
                    sum[i] ^= images[2 / LANES * i + half] & mask;
                    KLN_CONCEAL(sum[i], VECTOR_REGISTER); /* or GCC regroups the sum, and spills */
                }
            }
        }
    }
    kln_fe other = {0};
    save(r, &other, sum);
    add(r, r, &other);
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
