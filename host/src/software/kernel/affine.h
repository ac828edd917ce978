/* Many multiplications in step on a Koblitz curve, with one request in each lane.
 *
 * Each request runs Horner's rule over its regular expansion, in affine coordinates. The additions
 * of a step share one inversion, so each costs five products and a square. They fail on operands
 * that are equal, opposite or neutral, but the partial sums are too short, as elements of Z[tau],
 * for that to happen before the last `exposed` steps. Those steps use the complete law.
 */

enum {
    /* A request has its row, a sum, a term, two nodes of the tree, and its digits. */
    MOST_DIGITS = 16 * WORDS + 4,
    REQUEST_BYTES = (2 * KLN_LANES_ROW + 6) * BLOCKS * sizeof(kln_block) + MOST_DIGITS,
    MOST_LANES = KLN_MAX_LANES / (KLN_MAX_LANES * REQUEST_BYTES <= KLN_LANES_BYTES ? 1 : 2),
    MOST_GROUPS = MOST_LANES / LANES,
};

/* A group is the LANES requests that share a vector. */
typedef struct {
    size_t groups;
    packed_affine sum[MOST_GROUPS], term[MOST_GROUPS];
    packed tree[2 * MOST_GROUPS];
    packed_affine row[MOST_GROUPS][KLN_LANES_ROW];
    int8_t digits[MOST_LANES][MOST_DIGITS];
} lanes;

_Static_assert(sizeof(lanes) <= KLN_LANES_BYTES, "the lanes fit their share of the stack");

static void invert_root(const kln_context *c, vec *root, kln_secrecy secrecy) {
    kln_fe low, high;
    save(&low, &high, root);
#if LANES == 2
    kln_fe both, first = low;
    mul(&both, &low, &high);
    kln_fe_invert(c, &both, &both, secrecy);
    mul2(&low, &both, &high, &high, &both, &first);
#else
    kln_fe_invert(c, &low, &low, secrecy);
#endif
    load(root, &low, &high);
}

/* Inverts the leaves, tree[count] to tree[2 * count - 1]. Node i is the product of nodes 2i and
 * 2i + 1. A tree takes the three products a leaf that a chain does, but they can overlap. */
static void invert_leaves(const kln_context *c, packed *tree, size_t count, kln_secrecy secrecy) {
    for (size_t i = count - 1; i; i--)
        packed_mul(tree[i], tree[2 * i], tree[2 * i + 1]);
    invert_root(c, tree[1], secrecy);
    for (size_t i = 1; i < count; i++) {
        packed left;
        packed_copy(left, tree[2 * i]);
        packed_mul(tree[2 * i], tree[i], tree[2 * i + 1]);
        packed_mul(tree[2 * i + 1], tree[i], left);
    }
}

/* sum += term in every lane. With the slope s = (y1 + y2) / (x1 + x2):
 *
 *   x3 = s^2 + s + x1 + x2 + a,  y3 = s (x2 + x3) + x3 + y2
 *
 * Each product has a loop of its own, so that the processor finds independent work close by. */
static void add_terms(const kln_context *c, lanes *all, kln_secrecy secrecy) {
    size_t groups = all->groups;
    packed_affine *sum = all->sum, *term = all->term;
    packed *slope = all->tree + groups, a, t;
    load(a, &c->group->coefficients.a.value, &c->group->coefficients.a.value);
    for (size_t g = 0; g < groups; g++) {
        packed_add(slope[g], sum[g][X], term[g][X]);
        packed_add(sum[g][Y], sum[g][Y], term[g][Y]);
    }
    invert_leaves(c, all->tree, groups, secrecy);
    for (size_t g = 0; g < groups; g++)
        packed_mul(slope[g], slope[g], sum[g][Y]);
    for (size_t g = 0; g < groups; g++) {
        packed_copy(t, slope[g]);
        square_in_place(t);
        packed_add(t, t, slope[g]);
        packed_add(t, t, a);
        packed_add(sum[g][Y], t, sum[g][X]); /* x2 + x3 */
        packed_add(sum[g][X], sum[g][Y], term[g][X]);
        packed_add(term[g][Y], term[g][Y], sum[g][X]);
    }
    for (size_t g = 0; g < groups; g++)
        packed_mul(sum[g][Y], sum[g][Y], slope[g]);
    for (size_t g = 0; g < groups; g++)
        packed_add(sum[g][Y], sum[g][Y], term[g][Y]);
}

static void take_part(const kln_tau *tau, packed_affine r, packed_affine *row,
                      struct kln_digit_part part) {
    packed_affine_frobenius(r, row[part.index], part.shift * tau->log_q);
    if (kln_part_is_negative(tau, part))
        packed_add(r[Y], r[Y], r[X]);
}

/* The operands are short and distinct elements times a public point, so nothing is exceptional. */
static void build_rows(const kln_context *c, lanes *all, const kln_digit_set *set) {
    for (const kln_digit_step *step = set->steps; step < set->steps + set->count - 1; step++) {
        for (size_t g = 0; g < all->groups; g++) {
            take_part(c->group->tau, all->sum[g], all->row[g], step->first);
            take_part(c->group->tau, all->term[g], all->row[g], step->second);
        }
        add_terms(c, all, KLN_PUBLIC);
        for (size_t g = 0; g < all->groups; g++)
            __builtin_memcpy(all->row[g][step->index], all->sum[g], sizeof(packed_affine));
    }
}

/* From y to u, or back. */
static void add_x_squared(packed_affine p) {
    packed squared;
    packed_square(squared, p[X]);
    packed_add(p[Y], p[Y], squared);
}

/* The request in the last lane of a group. A group that is not full runs its one request twice. */
INLINE size_t last_of(size_t group, size_t count) {
    return LANES * (group + 1) <= count ? LANES * (group + 1) - 1 : count - 1;
}

INLINE void select_term(packed_affine r, lanes *all, size_t group, size_t count, unsigned place) {
    packed_select(r, all->row[group], all->digits[LANES * group][place],
                  all->digits[last_of(group, count)][place]);
}

static void multiply_in_lanes(const kln_context *c, kln_projective *points,
                              uint8_t (*k)[KLN_MAX_FIELD_BYTES], size_t count) {
    const unsigned width = kln_lanes_width(c->group->tau);
    const kln_tau_width *shape = &c->group->tau->widths[width];
    lanes all;
    all.groups = (count + LANES - 1) / LANES;
    for (size_t i = 0; i < count; i++)
        kln_recode_regular(c, all.digits[i], k[i], width);
    for (size_t g = 0; g < all.groups; g++) {
        const kln_projective *low = &points[LANES * g], *high = &points[last_of(g, count)];
        load(all.row[g][0][X], &low->x, &high->x);
        load(all.row[g][0][U], &low->u, &high->u);
        add_x_squared(all.row[g][0]);
    }
    build_rows(c, &all, shape->digits);

    unsigned place = shape->length - 1u;
    for (size_t g = 0; g < all.groups; g++)
        select_term(all.sum[g], &all, g, count, place);
    for (; place > shape->exposed; place--) {
        for (size_t g = 0; g < all.groups; g++) {
            packed_affine_frobenius(all.sum[g], all.sum[g], KLN_LANES_SQUARINGS);
            select_term(all.term[g], &all, g, count, place - 1);
        }
        add_terms(c, &all, KLN_SECRET);
    }

    for (size_t g = 0; g < all.groups; g++) {
        packed_projective sum;
        add_x_squared(all.sum[g]);
        __builtin_memcpy(sum, all.sum[g], sizeof(packed_affine));
        load(sum[Z], &kln_fe_one, &kln_fe_one);
        for (unsigned left = place; left--;) {
            packed_projective_frobenius(sum, KLN_LANES_SQUARINGS);
            select_term(all.term[g], &all, g, count, left);
            add_x_squared(all.term[g]);
            packed_add_affine(&c->group->coefficients, sum, all.term[g]);
        }
        unpack_projective(&points[LANES * g], &points[last_of(g, count)], sum);
    }
}
