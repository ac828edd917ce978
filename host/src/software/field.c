#include "software/field.h"

#include "core/bytes.h"
#include "core/secret.h"

const kln_fe kln_fe_zero = {.word = {0}}, kln_fe_one = {.word = {1}};

void kln_fe_copy(kln_fe *r, const kln_fe *a) {
    kln_copy(r, a, sizeof *r);
}

bool kln_fits_field(const kln_curve *curve, const uint32_t *words) {
    uint32_t excess = words[curve->m / 32] >> curve->m % 32;
    for (size_t i = curve->m / 32 + 1; i < KLN_POINT_WORDS; i++)
        excess |= words[i];
    /* This says nothing of an element, even of a secret one. */
    kln_declassify(&excess, sizeof excess);
    return !excess;
}

static uint64_t long_word(const uint32_t *words, unsigned index) {
    return words[2 * index] | (uint64_t)words[2 * index + 1] << 32;
}

/* Outside, a0 + a1*u is the number a0 + a1 * 2^149. Inside, the halves' words alternate. */
enum { HALF_TOP_BITS = 149 - 128 };

void kln_fe_load(const kln_context *c, kln_fe *r, const uint32_t *words) {
    kln_wipe(r, sizeof *r);
    if (!c->field->quadratic) {
        for (unsigned i = 0; i < c->field->words; i++)
            r->word[i] = long_word(words, i);
        return;
    }
    for (unsigned i = 0; i < 3; i++) {
        r->word[2 * i] = long_word(words, i);
        r->word[2 * i + 1] = long_word(words, i + 2) >> HALF_TOP_BITS | long_word(words, i + 3)
                                                                            << (64 - HALF_TOP_BITS);
    }
    r->word[4] &= (1u << HALF_TOP_BITS) - 1;
}

static void add_long_word(uint32_t *words, unsigned index, uint64_t value) {
    words[2 * index] ^= (uint32_t)value;
    words[2 * index + 1] ^= (uint32_t)(value >> 32);
}

void kln_fe_store(const kln_context *c, uint32_t *words, const kln_fe *a) {
    kln_fe value;
    c->kernel->canonical(&value, a);
    kln_wipe(words, KLN_POINT_WORDS * sizeof *words);
    for (unsigned i = 0; i < c->field->words; i++) {
        if (c->field->quadratic && i % 2) {
            add_long_word(words, i / 2 + 2, value.word[i] << HALF_TOP_BITS);
            add_long_word(words, i / 2 + 3, value.word[i] >> (64 - HALF_TOP_BITS));
        } else {
            add_long_word(words, c->field->quadratic ? i / 2 : i, value.word[i]);
        }
    }
}

uint64_t kln_fe_zero_mask(const kln_context *c, const kln_fe *a) {
    kln_fe value;
    c->kernel->canonical(&value, a);
    uint64_t any = 0;
    for (unsigned i = 0; i < c->field->words; i++)
        any |= value.word[i];
    return kln_zero_mask(any);
}

unsigned kln_fe_low_bit(const kln_context *c, const kln_fe *a) {
    kln_fe value;
    c->kernel->canonical(&value, a);
    return value.word[0] & 1;
}

unsigned kln_fe_trace(const kln_context *c, const kln_fe *a) {
    kln_fe value;
    c->kernel->canonical(&value, a);
    uint64_t sum = 0;
    for (unsigned i = 0; i < c->field->words; i++)
        sum ^= value.word[i] & c->field->trace_mask.word[i];
    uint32_t parity = (uint32_t)(sum ^ sum >> 32);
    for (unsigned shift = 16; shift; shift /= 2)
        parity ^= parity >> shift;
    return parity & 1;
}

static void half_trace(const kln_context *c, kln_fe *r, const kln_fe *a) {
    kln_fe sum;
    kln_fe_copy(&sum, a);
    for (unsigned i = 0; i < c->field->degree / 2; i++) {
        c->kernel->square(&sum, &sum, 2);
        kln_fe_add(c, &sum, &sum, a);
    }
    kln_fe_copy(r, &sum);
}

#if KLN_FULL

static void build_map(const kln_context *c, const kln_map *map) {
    unsigned blocks = kln_fe_blocks(c), stride = c->field->quadratic ? 2 : 1;
    for (unsigned bit = 0; bit < 64 * c->field->words / stride; bit++) {
        kln_fe image = kln_fe_zero;
        image.word[bit / 64 * stride] = (uint64_t)1 << bit % 64;
        if (map->squarings)
            c->kernel->square(&image, &image, map->squarings);
        else
            half_trace(c, &image, &image);
        kln_block *rows = map->by_nibbles + bit / 4 * 16 * blocks;
        unsigned known = blocks << bit % 4;
        for (unsigned i = 0; i < known; i++)
            rows[known + i] = rows[i] ^ image.block[i % blocks];
        kln_block *pair = map->by_bits + (bit / 32 * 16 + 15 - bit % 16) * 2 * blocks;
        for (unsigned i = 0; i < blocks; i++)
            pair[2 * i + bit / 16 % 2] = image.block[i];
    }
}

static bool apply_map(const kln_context *c, kln_fe *r, const kln_fe *a, unsigned squarings,
                      kln_secrecy secrecy) {
    for (size_t i = 0; i < c->field->map_count; i++) {
        const kln_map *map = &c->field->maps[i];
        if (map->squarings != squarings)
            continue;
        if (kln_once_claim(map->once)) {
            build_map(c, map);
            kln_once_finish(map->once);
        }
        if (!kln_once_done(map->once))
            return false;
        if (secrecy == KLN_SECRET)
            c->kernel->map(r, a, map->by_bits);
        else
            c->kernel->map_vartime(r, a, map->by_nibbles);
        return true;
    }
    return false;
}

#else
#define apply_map(c, r, a, squarings, secrecy) ((void)(secrecy), false)
#endif

static void multisquare_in_base_field(const kln_context *c, kln_fe *r, const kln_fe *a,
                                      unsigned times, kln_secrecy secrecy) {
    /* Below this, squarings are faster than a pass over the table. */
    unsigned worthwhile = (secrecy == KLN_SECRET ? 3 : 2) * c->field->degree / 60 + 4;
    if (times < worthwhile || !apply_map(c, r, a, times, secrecy))
        c->kernel->square(r, a, times);
}

void kln_fe_multisquare(const kln_context *c, kln_fe *r, const kln_fe *a, unsigned times,
                        kln_secrecy secrecy) {
    if (c->field->quadratic)
        c->kernel->square(r, a, times);
    else
        multisquare_in_base_field(c, r, a, times, secrecy);
}

/* a^(2^degree - 2). Link i of the chain is a^(2^length[i] - 1). */
static void invert_in_base_field(const kln_context *c, kln_fe *r, const kln_fe *a,
                                 kln_secrecy secrecy) {
    kln_fe link[KLN_MAX_CHAIN + 1];
    unsigned length[KLN_MAX_CHAIN + 1], steps = c->field->chain_steps;
    kln_fe_copy(&link[0], a);
    length[0] = 1;
    for (unsigned i = 0; i < steps; i++) {
        unsigned other = c->field->chain[i];
        multisquare_in_base_field(c, &link[i + 1], &link[i], length[other], secrecy);
        kln_fe_mul(c, &link[i + 1], &link[i + 1], &link[other]);
        length[i + 1] = length[i] + length[other];
    }
    kln_fe_square(c, r, &link[steps]);
}

void kln_fe_invert(const kln_context *c, kln_fe *r, const kln_fe *a, kln_secrecy secrecy) {
    if (!KLN_FULL || !c->field->quadratic) {
        invert_in_base_field(c, r, a, secrecy);
        return;
    }
    kln_fe conjugate, norm;
    for (unsigned i = 0; i < 3; i++)
        conjugate.block[i] = a->block[i] ^ (kln_block) { a->block[i][1], 0 };
    kln_fe_mul(c, &norm, a, &conjugate);
    invert_in_base_field(c, &norm, &norm, secrecy);
    kln_fe_mul(c, r, &norm, &conjugate);
}

/* With z = z0 + z1*u, solves z1^2 + z1 = a1, and then z0^2 + z0 = a0 + z1^2. Of the two roots z1,
 * one makes the second equation solvable. */
static void solve_quadratic(const kln_context *c, kln_fe *r, const kln_fe *a) {
    kln_fe z0, z1, times_u;
    for (unsigned i = 0; i < 3; i++)
        z1.block[i] = (kln_block){a->block[i][1], 0};
    half_trace(c, &z1, &z1);
    kln_fe_square(c, &z0, &z1);
    for (unsigned i = 0; i < 3; i++) {
        z0.block[i][0] ^= a->block[i][0];
        times_u.block[i] = (kln_block){0, z0.block[i][0]};
    }
    unsigned other_root = kln_fe_trace(c, &times_u);
    z0.word[0] ^= other_root;
    z1.word[0] ^= other_root;
    half_trace(c, &z0, &z0);
    for (unsigned i = 0; i < 3; i++)
        r->block[i] = (kln_block){z0.block[i][0], z1.block[i][0]};
}

void kln_fe_solve(const kln_context *c, kln_fe *r, const kln_fe *a, kln_secrecy secrecy) {
    if (KLN_FULL && c->field->quadratic)
        solve_quadratic(c, r, a);
    else if (!apply_map(c, r, a, 0, secrecy))
        half_trace(c, r, a);
}
