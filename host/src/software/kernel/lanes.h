/* Between elements in memory and vectors. With one lane, the second element is ignored. */
#define BLOCKS ((WORDS + 1) / 2)

/* An initialiser might call memset, which firmware need not have. */
INLINE void clear(vec *r, int count) {
    UNROLLED_FOR (int i = 0; i < count; i++) {
        r[i] = ZERO;
    }
}

INLINE void load(vec *r, const kln_fe *a, const kln_fe *b) {
    UNROLLED_FOR (int i = 0; i < BLOCKS; i++) {
#if LANES == 2
        r[i] = JOIN(a->block[i], b->block[i]);
#else
        r[i] = a->block[i], (void)b;
#endif
    }
}

INLINE void save(kln_fe *r, kln_fe *s, const vec *a) {
    UNROLLED_FOR (int i = 0; i < BLOCKS; i++) {
#if LANES == 2
        s->block[i] = HIGH_LANE(a[i]);
        r->block[i] = LOW_LANE(a[i]);
#else
        r->block[i] = a[i], (void)s;
#endif
    }
}
