/* ECDH and verification in batches. The engine gets a chunk at a time. A request that has failed
 * already keeps its place there, with a harmless scalar, and its first failure stands. */
#include <kleinian/batch.h>

#include "common.h"
#include "core/batch.h"
#include "options/key_unit.h"

/* A library may be built without the driver. */
#pragma weak kln_core_verifies
#pragma weak kln_core_verify_batch

/* Enough for the software lanes; in firmware, enough to keep a device busy on a small stack. */
enum { CHUNK = __STDC_HOSTED__ ? 64 : 4 };

/* Deeper than the arithmetic modulo n goes. */
enum { SCALAR_STACK = 1024 };

static size_t chunk_from(size_t first, size_t count) {
    return count - first < CHUNK ? count - first : CHUNK;
}

static void report(kln_status *failure, kln_status *each, size_t index, kln_status status) {
    if (each)
        each[index] = status;
    if (!*failure)
        *failure = status;
}

typedef struct {
    kln_scalar k;
    uint8_t scalars[CHUNK * KLN_MAX_FIELD_BYTES];
    kln_point shared[CHUNK];
} agreements;

KLN_DEFINE_WIPE(agreements)

kln_status kln_ecdh_batch(kln_engine *engine, const kln_curve *curve, uint8_t *secrets, size_t *len,
                          kln_status *each, const uint8_t *d, size_t d_len, const kln_point *peers,
                          size_t count, unsigned flags) {
    const unsigned known = KLN_ECDH_COFACTOR | KLN_ECDH_WHOLE_POINT | KLN_ECDH_ONE_KEY;
    bool whole = flags & KLN_ECDH_WHOLE_POINT;
    size_t width = kln_curve_field_bytes(curve), size = whole ? 2 * width : width;
    size_t stride = flags & KLN_ECDH_ONE_KEY ? 0 : d_len;
    const kln_array arrays[] = {{secrets, count, size},
                                {each, count, sizeof *each},
                                {d, stride ? count : 1, d_len},
                                {peers, count, sizeof *peers}};
    if (!kln_outputs_are_apart(arrays, 2, 4))
        return KLN_ERR_ARGUMENT;
    const kln_order *order = NULL;
    kln_status status = engine && len && !(flags & ~known) && ((d && peers) || !count)
                            ? kln_order_of(curve, &order)
                            : KLN_ERR_ARGUMENT;
    if (status || (count && (status = kln_check_room(secrets, len, count * size))))
        return kln_batch_refuse(each, count, status);

    KLN_WIPED(agreements) work;
    kln_status failure = KLN_OK, of_key[CHUNK], of_point[CHUNK];
    for (size_t first = 0, chunk; (chunk = chunk_from(first, count)); first += chunk) {
        for (size_t i = 0; i < chunk; i++) {
            const uint8_t *key = d + (first + i) * stride;
            of_key[i] = kln_ecdh_scalar(curve, order, &work.k, key, d_len, flags);
            kln_scalar_store(order, work.scalars + i * order->bytes,
                             of_key[i] ? &kln_scalar_one : &work.k);
        }
        kln_mul_batch(engine, curve, work.shared, of_point, work.scalars, order->bytes,
                      peers + first, chunk, "secret");
        for (size_t i = 0; i < chunk; i++) {
            uint8_t *secret = secrets + (first + i) * size;
            status = of_key[i] ? of_key[i] : of_point[i];
            if (!status && kln_reveal(work.shared[i].infinity))
                status = KLN_ERR_INFINITY;
            if (!status)
                kln_point_get(curve, secret, whole ? secret + width : NULL, &work.shared[i]);
            report(&failure, each, first + i, status);
        }
    }
    kln_wipe_stack(SCALAR_STACK);
    *len = count * size;
    return failure;
}

typedef struct {
    const kln_curve *curve;
    const kln_order *order;
    const uint8_t *signatures, *digests;
    size_t len, digest_len;
} signed_digests;

/* A malformed signature reads as r = s = 1. */
static kln_status load_signature(const signed_digests *all, size_t index, kln_scalar *r,
                                 kln_scalar *s) {
    const uint8_t *signature = all->signatures + index * all->len;
    kln_status status = kln_load_signature(all->curve, all->order, r, s, signature, all->len);
    if (status) {
        kln_copy(r, &kln_scalar_one, sizeof *r);
        kln_copy(s, &kln_scalar_one, sizeof *s);
    }
    return status;
}

/* u = e/s and v = r/s for `count` signatures, with one inversion: that of the product of every s.
 */
static __attribute__((noinline)) void divide(const signed_digests *all, uint8_t *u, uint8_t *v,
                                             size_t first, size_t count) {
    const kln_order *order = all->order;
    kln_scalar before[CHUNK], product, inverse, e, r, s;
    kln_copy(&product, &kln_scalar_one, sizeof product);
    for (size_t i = 0; i < count; i++) {
        load_signature(all, first + i, &r, &s);
        kln_copy(&before[i], &product, sizeof product);
        kln_scalar_mul(order, &product, &product, &s);
    }
    kln_scalar_invert(order, &product, &product);
    for (size_t i = count; i--;) {
        load_signature(all, first + i, &r, &s);
        kln_scalar_mul(order, &inverse, &product, &before[i]);
        kln_scalar_mul(order, &product, &product, &s);
        kln_digest_to_number(order, &e, all->digests + (first + i) * all->digest_len,
                             all->digest_len);
        kln_scalar_mul(order, &e, &e, &inverse);
        kln_scalar_mul(order, &r, &r, &inverse);
        kln_scalar_store(order, u + i * order->bytes, &e);
        kln_scalar_store(order, v + i * order->bytes, &r);
    }
}

kln_status kln_ecdsa_verify_batch(kln_engine *engine, const kln_curve *curve, kln_status *each,
                                  const uint8_t *signatures, size_t len,
                                  const kln_point *public_keys, const uint8_t *digests,
                                  size_t digest_len, size_t count) {
    const kln_array arrays[] = {{each, count, sizeof *each},
                                {signatures, count, len},
                                {public_keys, count, sizeof *public_keys},
                                {digests, count, digest_len}};
    if (!kln_outputs_are_apart(arrays, 1, 4))
        return KLN_ERR_ARGUMENT;
    signed_digests all = {curve, NULL, signatures, digests, len, digest_len};
    bool complete = engine && ((signatures && public_keys && digests && digest_len) || !count);
    kln_status status = complete ? kln_order_of(curve, &all.order) : KLN_ERR_ARGUMENT;
    if (status)
        return kln_batch_refuse(each, count, status);
    if (count && kln_core_verifies && kln_core_verifies(engine, curve))
        return kln_core_verify_batch(engine, curve, each, signatures, len, public_keys, digests,
                                     digest_len, count);

    uint8_t u[CHUNK * KLN_MAX_FIELD_BYTES], v[CHUNK * KLN_MAX_FIELD_BYTES];
    kln_point commitments[CHUNK];
    kln_status failure = KLN_OK, of_point[CHUNK];
    for (size_t first = 0, chunk; (chunk = chunk_from(first, count)); first += chunk) {
        divide(&all, u, v, first, chunk);
        kln_double_mul_batch(engine, curve, commitments, of_point, u, v, all.order->bytes,
                             public_keys + first, chunk);
        for (size_t i = 0; i < chunk; i++) {
            kln_scalar r, s;
            status = public_keys[first + i].infinity ? KLN_ERR_INFINITY
                                                     : load_signature(&all, first + i, &r, &s);
            if (!status && !(status = of_point[i]))
                status = kln_commitment_matches(curve, all.order, &commitments[i], &r);
            report(&failure, each, first + i, status);
        }
    }
    return failure;
}
