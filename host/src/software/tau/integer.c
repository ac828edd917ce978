/* Constant-time integer arithmetic for Z[tau]: partial reduction, and the way back to integers. */
#include "software/tau/tau.h"

#if KLN_FULL

#include "core/bytes.h"
#include "core/secret.h"

#define RADIX ((int64_t)1 << KLN_LIMB_BITS)

/* Returns the carry. */
static inline int64_t keep_limb(int64_t *limb, int64_t sum) {
    int64_t above = (sum + RADIX / 2) >> KLN_LIMB_BITS;
    *limb = sum - above * RADIX;
    return above;
}

/* Drops the last carry: the value has to fit. */
static void carry(int64_t *limb, unsigned count) {
    int64_t above = 0;
    for (unsigned i = 0; i < count; i++)
        above = keep_limb(&limb[i], limb[i] + above);
}

/* Each limb is in 0 .. RADIX - 1; a negative number is in two's complement. */
static void limbs_from_bytes(int64_t *limb, unsigned count, const uint8_t *bytes, size_t len,
                             uint8_t extension) {
    uint64_t pending = 0;
    for (unsigned i = 0, bits = 0; i < count; i++, bits -= KLN_LIMB_BITS) {
        for (; bits < KLN_LIMB_BITS; bits += 8)
            pending |= (uint64_t)(len ? bytes[--len] : extension) << bits;
        limb[i] = pending & (RADIX - 1);
        pending >>= KLN_LIMB_BITS;
    }
}

static void limbs_to_bytes(uint8_t *bytes, size_t len, const int64_t *limb) {
    int64_t pending = 0;
    for (unsigned bits = 0; len; bits -= 8, pending >>= 8) {
        if (bits < 8) {
            pending += *limb++ * ((int64_t)1 << bits);
            bits += KLN_LIMB_BITS;
        }
        bytes[--len] = (uint8_t)pending;
    }
}

/* r += sign * (limbs `first` to `first + count` of a * b), without carrying. */
static inline void add_product(int64_t *r, int first, int count, int sign, const int64_t *a,
                               int a_count, kln_integer b) {
    for (int place = first; place < first + count; place++) {
        int64_t sum = 0;
        int end = place < (int)b.count ? place + 1 : (int)b.count;
        for (int j = place < a_count ? 0 : place - a_count + 1; j < end; j++)
            sum += a[place - j] * b.limb[j];
        r[place - first] += sign * sum;
    }
}

void kln_tau_reduce(const kln_context *c, kln_tau_integer *r, const uint8_t *k,
                    const int64_t bias[2]) {
    const kln_tau *tau = c->group->tau;
    unsigned k_limbs = tau->point - 1u, limbs = tau->limbs;
    int64_t scalar[KLN_FULL_LIMBS];
    limbs_from_bytes(scalar, k_limbs > limbs ? k_limbs : limbs, k, c->curve->field_bytes, 0);
    for (unsigned i = 0; i < limbs; i++) {
        r->x[i] = scalar[i];
        r->y[i] = 0;
    }
    for (unsigned i = 0; i < 2; i++) {
        /* Two limbs of fraction leave an error below 2^-23. Carrying to signed limbs rounds at
         * every place, the binary point included. */
        int64_t quotient[2 + KLN_HALF_LIMBS] = {0, bias[i]};
        add_product(quotient, tau->point - 2, 2 + limbs, 1, scalar, k_limbs, tau->quotient[i]);
        carry(quotient, 2 + limbs);
        add_product(r->x, 0, limbs, -1, quotient + 2, limbs, tau->basis[i][0]);
        add_product(r->y, 0, limbs, -1, quotient + 2, limbs, tau->basis[i][1]);
    }
    carry(r->x, limbs);
    carry(r->y, limbs);
}

void kln_tau_make_odd(const kln_tau *tau, kln_tau_integer *r) {
    int64_t even = kln_mask(~(uint64_t)r->x[0]) & 1;
    add_product(r->x, 0, tau->limbs, 1, &even, 1, tau->basis[0][0]);
    add_product(r->y, 0, tau->limbs, 1, &even, 1, tau->basis[0][1]);
}

/* 2^28 is tau^stride times `leap`, so the upper limbs, divided by tau^stride, move down by one and
 * are multiplied by `leap`. */
void kln_tau_advance(const kln_tau *tau, kln_tau_integer *r, int64_t x, int64_t y) {
    int64_t lx = tau->leap[0], ly = tau->leap[1], q_ly = ly * (1 << tau->log_q);
    unsigned limbs = tau->limbs;
    for (unsigned i = 0; i < limbs; i++) {
        int64_t upper_x = i + 2 < limbs ? r->x[i + 2] : 0,
                upper_y = i + 2 < limbs ? r->y[i + 2] : 0;
        x = keep_limb(&r->x[i], x) + upper_x * lx - upper_y * q_ly;
        y = keep_limb(&r->y[i], y) + upper_x * ly + upper_y * (lx + ly);
    }
}

bool kln_tau_ends_before(const kln_tau *tau, const kln_tau_integer *r, unsigned first) {
    for (unsigned i = first; i < tau->limbs; i++)
        if (r->x[i] || r->y[i])
            return false;
    return true;
}

static void signed_limbs(int64_t *limb, unsigned count, const uint8_t *bytes, size_t len) {
    limbs_from_bytes(limb, count, bytes, len, len ? (uint8_t)kln_mask(bytes[0] >> 7) : 0);
    carry(limb, count);
}

/* An integer between n/2 and 3n/2, or nearly so, that acts as r0 + r1 * F does. */
static void integer_of(const kln_context *c, uint8_t *k, const uint8_t *r0, const uint8_t *r1,
                       size_t len) {
    enum { LONG = 2 * (KLN_FULL_LIMBS + 1) };
    const kln_tau *tau = c->group->tau;
    unsigned limbs = tau->point;
    struct {
        int64_t sum[LONG], factor[LONG / 2], quotient[LONG + LONG / 2];
    } work = {0};
    signed_limbs(work.sum, limbs, r0, len);
    signed_limbs(work.factor, limbs, r1, len);
    add_product(work.sum, 0, 2 * limbs, 1, work.factor, limbs, tau->eigenvalue);
    carry(work.sum, 2 * limbs);
    add_product(work.quotient, 0, 3 * limbs, 1, work.sum, 2 * limbs, tau->reciprocal);
    carry(work.quotient, 3 * limbs);
    work.quotient[2 * limbs] -= 1;
    add_product(work.sum, 0, limbs, -1, work.quotient + 2 * limbs, limbs, tau->order);
    carry(work.sum, limbs);
    limbs_to_bytes(k, c->curve->field_bytes, work.sum);
    kln_wipe(&work, sizeof work);
}

kln_status kln_mul_tau(kln_engine *engine, const kln_curve *curve, kln_point *out,
                       const uint8_t *r0, const uint8_t *r1, size_t len, const kln_point *p,
                       const char *method) {
    if (!curve || (len && (!r0 || !r1)))
        return KLN_ERR_ARGUMENT;
    kln_context context;
    kln_context_default(&context, curve);
    if (!context.group->tau)
        return KLN_ERR_UNSUPPORTED;
    if (len > curve->field_bytes)
        return KLN_ERR_SCALAR_LENGTH;
    uint8_t k[KLN_MAX_FIELD_BYTES];
    integer_of(&context, k, r0, r1, len);
    kln_status status = kln_mul_method(engine, curve, out, k, curve->field_bytes, p, method);
    kln_wipe(k, sizeof k);
    return status;
}

#endif
